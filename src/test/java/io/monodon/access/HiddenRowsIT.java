package io.monodon.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.json.JsonRows;
import io.monodon.testing.Principal;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.assertj.core.api.SoftAssertions;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.Test;

/// Two namespaces hold tables that differ only in what a restricted caller may not see. Every route must answer that
/// caller alike in both, but for what `docs/security.md` lists.
class HiddenRowsIT {
    private static final int SEED = 23;

    private static final String RULE = """
            {"filter": "tenant = 'a'", "columns": ["id", "text", "tenant", "mail", "vector"], "masks": {"mail": "'hidden'"}}""";

    /// Tenant 'a' has the same rows in the same order for any variant. The others' rows, which lie between those and
    /// share their ids and words, differ in number and in every value.
    private static final String ROWS = """
            SELECT CAST(hash(n, salt, 1) %% 100 AS BIGINT) AS id,
              concat_ws(' ', 'word' || hash(n, salt, 2) %% 20, 'word' || hash(n, salt, 3) %% 5,
                repeat('word' || hash(n, salt, 4) %% 5 || ' ', CAST(hash(n, salt, 5) %% 3 AS INTEGER)),
                CASE WHEN salt > 0 THEN 'SECRET word1' || chr(33) || ' word0' || salt || ' aord1' END) AS text,
              CASE WHEN salt = 0 THEN 'a' ELSE 'SECRET' || hash(n, salt) %% 7 END AS tenant,
              'SECRET' || hash(n, %2$d) AS mail,
              CAST(hash(n, %2$d, 6) %% 1000 AS BIGINT) AS salary,
              CAST([hash(n, salt, 7) %% 997 / 997, hash(n, salt, 8) %% 997 / 997, hash(n, salt, 9) %% 997 / 997, n %% 89 / 89] AS FLOAT[4]) AS vector
            FROM (SELECT range + %1$d AS n, CASE WHEN hash(n) %% 12 = 0 THEN 0 ELSE %2$d END AS salt FROM range(%3$d, %4$d))
            WHERE salt = 0 OR hash(n, salt) %% (1 + %2$d * 2) > 0 ORDER BY n""";

    private static final String WHOLE = "FROM (%s)";

    /// Names, ids, times, version numbers and the positions of events.
    private static final Pattern MAY_DIFFER = Pattern.compile(String.join(
            "|",
            "n?\\p{XDigit}{32}",
            "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}",
            "\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z",
            "(?<=\"(elapsed_ms|timestamp_millis|timestamp-ms|createAt)\":)[\\d.E-]+",
            "(?<=\"(id|next|to)\":\")\\d+(?=\")",
            "(?<=(\"version|snapshot_id)\":\")\\d{6,}"));

    private static Server server;

    private record Twin(Sandbox sandbox, Map<String, String> placeholders) {
        /// @param select what the tables hold of the generated rows
        static Twin create(int variant, String select) throws IOException, JoseException {
            Sandbox sandbox = StandIns.shared().sandbox("lent");
            // Upkeep would add versions at moments of its own.
            server.request()
                    .body(Map.of("enabled", false))
                    .put("/api/v1/entries/" + sandbox.name() + "/policy")
                    .then()
                    .statusCode(200);
            var sql = new SqlCaller(sandbox);
            String first = select.formatted(ROWS.formatted(SEED, variant, 0, 3000));
            String later = select.formatted(ROWS.formatted(SEED, variant, 3000, 3300));
            sql.run("CREATE TABLE l AS " + first);
            // Iceberg gives the files of several commits in no fixed order.
            sql.run("CREATE TABLE i WITH (format = 'iceberg') AS " + first);
            sql.run("CREATE VIEW v AS SELECT 1 AS one");
            call(sandbox, "tags/create", Map.of("tag", "first", "version", 1));
            call(sandbox, "branches/create", Map.of("name", "b"));
            Map<String, String> indexes =
                    new TreeMap<>(Map.of("id", "BTREE", "tenant", "BITMAP", "mail", "BTREE", "text", "FTS"));
            if (select.equals(WHOLE)) {
                indexes.put("vector", "IVF_FLAT");
            }
            indexes.forEach((column, kind) -> index(sandbox, column, kind));
            sql.run("INSERT INTO l " + later);

            String job = Sandbox.post(server.request(), "/api/v1/entries/" + sandbox.id("l") + "/check", Map.of())
                    .path("id");
            String location =
                    server.request().get("/api/v1/entries/" + sandbox.id("i")).path("location");
            return new Twin(
                    sandbox,
                    Map.of(
                            "NS",
                            sandbox.name(),
                            "JOB",
                            job,
                            "DROPPED",
                            UUID.randomUUID().toString(),
                            "OBJECT",
                            location.replace("s3:/", S3.shared().url()) + "/data/file"));
        }

        private static Response call(Sandbox sandbox, String route, Object body) {
            Response reply = sandbox.lance(server.request(), "l", route, body);
            assertThat(reply.statusCode()).as(reply.asString()).isEqualTo(200);
            return reply;
        }

        private static void index(Sandbox sandbox, String column, String kind) {
            var body = new HashMap<String, Object>(Map.of("column", column, "index_type", kind));
            if (kind.equals("FTS")) {
                body.put("with_position", true);
            }
            String job = call(sandbox, "create_index", body).path("job_id");
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> server.request()
                            .get("/api/v1/jobs/" + job)
                            .path("state")
                            .equals("done"));
        }

        /// A plain grant to describe must not undo the rule.
        Principal restricted(String privilege) {
            Principal caller = Principal.create(server).with(sandbox.name(), "describe");
            server.request()
                    .body(RULE)
                    .put(caller.grantPath(sandbox.name(), privilege))
                    .then()
                    .statusCode(204);
            return caller;
        }

        /// The status and the body, with Arrow's rows as JSON.
        String answer(Route route, RequestSpecification caller) throws IOException {
            Response reply = route.send(caller, placeholders);
            return reply.statusCode() + " "
                    + MAY_DIFFER
                            .matcher(reply.contentType().contains("arrow") ? rows(reply) : reply.asString())
                            .replaceAll("*");
        }

        private static String rows(Response reply) throws IOException {
            var text = new StringWriter();
            try (var allocator = new RootAllocator();
                    BatchStream rows = Ipc.read(reply.asInputStream(), allocator);
                    JsonGenerator json = new JsonFactory().createGenerator(text)) {
                json.writeString(rows.schema().toString());
                JsonRows.write(rows, json);
            }
            return text.toString();
        }

        List<String> hiddenValues() {
            return Stream.of("l", "i")
                    .flatMap(table -> new SqlCaller(sandbox)
                            .rows("SELECT count(*), sum(hash(t)) FROM " + table + " t WHERE tenant <> 'a'").stream())
                    .toList();
        }
    }

    @Test
    void everyRouteAnswersAlikeWhateverIsHidden() throws IOException, JoseException {
        server = StandIns.shared().server();
        Twin one = Twin.create(1, WHOLE);
        Twin two = Twin.create(2, WHOLE);
        Twin visible =
                Twin.create(3, "SELECT * EXCLUDE salary REPLACE ('hidden' AS mail) FROM (%s) WHERE tenant = 'a'");
        List<String> hidden = one.hiddenValues();
        assertThat(hidden).doesNotContainAnyElementsOf(two.hiddenValues());
        Principal first = one.restricted("write");
        Principal second = two.restricted("write");

        var softly = new SoftAssertions();
        for (Route probe : Route.read("probes.txt")) {
            String answer =
                    compare(probe, one.answer(probe, first.request()), two.answer(probe, second.request()), softly);
            softly.assertThat(answer).as("%s", probe).startsWith(probe.level() == Route.Level.MANAGER ? "40" : "200");
            if (probe.level() == Route.Level.READER) {
                softly.assertThat(withoutPlan(answer))
                        .as("%s", probe)
                        .isEqualTo(withoutPlan(visible.answer(probe, server.request())));
            }
        }
        for (Twin twin : List.of(one, two)) {
            // The writes have left several files.
            new SqlCaller(twin.sandbox).run("CREATE OR REPLACE TABLE i AS FROM i ORDER BY id, text, tenant, vector");
        }
        for (Route route : Route.all()) {
            String answer =
                    compare(route, one.answer(route, first.request()), two.answer(route, second.request()), softly);
            softly.assertThat(answer)
                    .as("%s", route)
                    .doesNotStartWith("5")
                    .doesNotContain("lent-secret", "Signature", "manifest-list", "salary");
        }
        softly.assertAll();
        assertThat(one.hiddenValues()).isEqualTo(hidden);
        assertThat(new SqlCaller(one.sandbox)
                        .rows("SELECT DISTINCT mail[:6] FROM (FROM l UNION ALL FROM i) WHERE salary IS NOT NULL"))
                .containsExactly("SECRET");
    }

    private static String compare(Route route, String first, String second, SoftAssertions softly) {
        softly.assertThat(first).as("%s", route).isEqualTo(second).doesNotContain("SECRET");
        return first;
    }

    private static String withoutPlan(String answer) {
        return answer.replaceAll(",\"(plan|effort)\":(\"([^\"\\\\]|\\\\.)*+\"|\\d+)|\"version\":\\d+", "");
    }
}
