package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What rules mean: how they name the caller, how they combine, and when they deny.
class RowRulesIT {
    private static final String ROWS = """
            FROM (VALUES (1, 'a', 'one@a', 10), (2, 'a', 'two@a', 20), (3, 'b', 'one@b', 30), (4, 'o''x', 'one@o', 40),
              (5, NULL, 'none', 50)) v(id, tenant, mail, salary)""";

    private final Server server;
    private final Sandbox sandbox;
    private final SqlCaller admin;

    RowRulesIT() throws IOException, JoseException {
        server = StandIns.shared().server();
        sandbox = Sandbox.create(server);
        admin = new SqlCaller(sandbox);
    }

    private void create(String format) {
        admin.run("CREATE TABLE t WITH (format = '" + format + "') AS " + ROWS);
    }

    /// @param rule JSON, with backticks for its double quotes
    private Response offer(String id, String subject, String privilege, String rule) {
        return server.request()
                .body(rule.replace('`', '"'))
                .put("/api/v1/entries/%s/grants/%s/%s".formatted(id, subject, privilege));
    }

    private void grant(String id, String subject, String privilege, String rule) {
        Response reply = offer(id, subject, privilege, rule);
        assertThat(reply.statusCode()).as(reply.asString()).isEqualTo(204);
    }

    private Principal holder(String privilege, String rule) {
        Principal holder = Principal.create(server);
        grant(sandbox.id("t"), holder.subject(), privilege, rule);
        return holder;
    }

    private SqlCaller as(Principal caller) {
        return new SqlCaller(sandbox, caller::request);
    }

    private SqlCaller bearing(String user, Map<String, Object> claims) throws IOException, JoseException {
        String token = StandIns.shared().issuer().token(user, made -> claims.forEach(made::setClaim));
        return new SqlCaller(sandbox, () -> server.anonymous().header("Authorization", "Bearer " + token));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void oneRuleServesEachCallerByNameGroupsOrClaims(String format) throws IOException, JoseException {
        create(format);
        String group = "g" + sandbox.name();
        Map<String, List<String>> kept = Map.of(
                "tenant = caller_name()", List.of("3"),
                "'user:' || tenant = caller()", List.of("3"),
                "tenant IN caller_groups()", List.of("1", "2"),
                "array_has(caller_groups(), tenant)", List.of("1", "2"),
                "tenant = claim('org/tenant')", List.of("4"),
                "tenant IN (claims('several'))", List.of("3", "4"),
                "id = claim('number')", List.of("5"),
                "tenant = claim('several') OR tenant = claim('missing') OR array_has(claims('missing'), tenant)",
                        List.of(),
                "tenant NOT IN claims('missing')", List.of(),
                "tenant = claim('attack')", List.of());
        SqlCaller caller = bearing(
                "b",
                Map.of(
                        "groups", List.of(group, "a"),
                        "org", Map.of("tenant", "o'x"),
                        "several", List.of("b", "o'x"),
                        "number", 5,
                        "attack", "' OR true OR tenant = '"));
        kept.forEach((filter, ids) -> {
            grant(sandbox.id("t"), "group:" + group, "read", "{`filter`: `" + filter + "`}");
            assertThat(caller.rows("SELECT id FROM t ORDER BY id")).as(filter).isEqualTo(ids);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void twoRulesShowEachValueOnlyAsOneOfThemWould(String format) {
        create(format);
        Principal caller = holder("read", "{`filter`: `tenant = 'a'`, `columns`: [`id`, `mail`]}");
        grant(
                sandbox.name(),
                caller.subject(),
                "read",
                "{`filter`: `id BETWEEN 2 AND 3`, `masks`: {`mail`: `'*' || substr(mail, 4)`}}");
        assertThat(as(caller).rows("FROM t ORDER BY id"))
                .containsExactly("1 null one@a null", "2 a two@a 20", "3 b *@b 30");
        assertThat(as(caller).rows("SELECT id FROM t WHERE salary < 25 OR mail = 'one@b'"))
                .containsExactly("2");

        caller.with(sandbox.name(), "read");
        assertThat(as(caller).rows("FROM t")).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void theFeedHasOnlyChangesThatTheCallerCouldSee(String format) {
        create(format);
        Principal caller = holder("read", "{`filter`: `salary < 25`, `columns`: [`id`, `tenant`]}");
        String first = server.request()
                .body(Map.of("from", 0))
                .post("/api/v1/tables/" + sandbox.id("t") + "/diff")
                .path("to");
        admin.run("UPDATE t SET mail = 'new', salary = salary + 1");
        admin.run("UPDATE t SET salary = 50 - salary WHERE id IN (2, 3)");
        admin.run("DELETE FROM t WHERE id = 4");
        assertThat(as(caller).rows("FROM changes(t, '" + first + "') ORDER BY id"))
                .containsExactly("2 a delete", "3 b insert");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void aWriterCannotReachPastTheRuleForWriting(String format) {
        create(format);
        Principal wide = holder("write", "{`filter`: `tenant = 'a'`}").with(sandbox.id("t"), "read");
        as(wide).refuses("DELETE FROM t", 403, "outside the filter");
        as(wide).refuses("UPDATE t SET tenant = 'a'", 403, "outside the filter");
        assertThat(as(wide).change("UPDATE t SET salary = 0 WHERE tenant = 'a'"))
                .isEqualTo(2);

        Principal masked = holder("write", "{`masks`: {`mail`: `CASE WHEN tenant = 'b' THEN mail END`}}");
        as(masked).refuses("UPDATE t SET tenant = 'b'", 403, "decides which values you see");
        Principal blind = holder("write", "{`filter`: `salary > id`, `columns`: [`id`]}");
        as(blind).refuses("UPDATE t SET id = 35", 403, "decides which values you see");
        as(holder("read", "{`filter`: `true`}")).refuses("DELETE FROM t", 403, "needs the privilege WRITE");
        assertThat(admin.rows("SELECT id, tenant, salary FROM t ORDER BY id"))
                .containsExactly("1 a 0", "2 a 0", "3 b 30", "4 o'x 40", "5 null 50");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void aRuleThatFailsOnAValueDoesNotQuoteIt(String format) {
        create(format);
        for (String rule :
                List.of("{`filter`: `CAST(mail AS int) = 1`}", "{`masks`: {`salary`: `CAST(mail AS int)`}}")) {
            Response reply = as(holder("read", rule)).send("FROM t");
            assertThat(reply.statusCode() + reply.asString())
                    .startsWith("403")
                    .contains("fails on some")
                    .doesNotContain("@");
        }
    }

    @Test
    void aRuleThatDoesNotFitIsRefusedOrDenies() {
        create("lance");
        Principal caller = holder("read", "{`filter`: `tenant = 'a'`, `masks`: {`mail`: `NULL`}}");
        Map.of(
                        "{`filter`: `tenat = 'a'`}", "no column 'tenat'",
                        "{`filter`: ``}", "Expected a value",
                        "{`filter`: `tenant`}", "must be boolean",
                        "{`filter`: `tenant = claim(tenant)`}", "name of a claim",
                        "{`columns`: []}", "at least one",
                        "{`columns`: [`id`], `masks`: {`mail`: `NULL`}}", "not among",
                        "{`masks`: {`id`: `'hidden'`}}", "hidden")
                .forEach((rule, cause) -> assertThat(offer(sandbox.id("t"), caller.subject(), "read", rule)
                                .asString())
                        .as(rule)
                        .contains(cause));
        offer(sandbox.id("t"), caller.subject(), "manage", "{`filter`: `true`}")
                .then()
                .statusCode(400);
        assertThat(as(caller).rows("SELECT id, mail FROM t")).containsExactly("1 null", "2 null");

        rename("mail", "address");
        as(caller).refuses("FROM t", 403, "does not fit");
        as(caller).refuses("FROM t AT (VERSION => 1)", 403, "does not fit");
        Response why = server.request().get("/api/v1/entries/" + sandbox.id("t") + "/access/" + caller.subject());
        OpenApi.read(Path.of("openapi/admin-access.yaml"))
                .checkReply("GET", "/api/v1/entries/t/access/s", 200, why.as(JsonNode.class));
        assertThat(why.<String>path("privileges[1].extent")).isEqualTo("none");
        assertThat(why.<String>path("privileges[1].reason")).contains("has read on", "no column 'mail'");

        // The name now stands for another column, and version 1 still has the salaries under theirs.
        rename("salary", "mail");
        rename("address", "salary");
        as(caller).refuses("FROM t AT (VERSION => 1)", 403, "does not fit");
    }

    private void rename(String from, String to) {
        sandbox.lance(
                        server.request(),
                        "t",
                        "alter_columns",
                        Map.of("alterations", List.of(Map.of("path", from, "rename", to))))
                .then()
                .statusCode(200);
    }

    @Test
    void aComputedColumnIsHiddenWithItsInputUnlessTheRuleNamesIt() {
        create("lance");
        sandbox.lance(
                        server.request(),
                        "t",
                        "add_columns",
                        Map.of("new_columns", List.of(Map.of("name", "digest", "computed", "md5('pepper' || mail)"))))
                .then()
                .statusCode(200);
        assertThat(as(holder("read", "{`masks`: {`mail`: `NULL`}}")).rows("DESCRIBE t"))
                .hasSize(4);
        Principal named = holder("read", "{`columns`: [`id`, `digest`]}");
        assertThat(sandbox.lance(named.request(), "t", "describe", Map.of()).asString()
                        + sandbox.lance(named.request(), "t", "query", Map.of()).asString())
                .contains("digest")
                .doesNotContain("pepper", "mail");
    }

    @Test
    void anAdministratorViewsATableAsASubjectAndAsksWhy() throws IOException, JoseException, InterruptedException {
        create("lance");
        String user = "u" + sandbox.name();
        bearing(user, Map.of("tenant", "b", "groups", List.of(user))).run("SELECT 1");
        assertThat(command(
                        "grant",
                        sandbox.id("t"),
                        "group:" + user,
                        "read",
                        "--filter",
                        "tenant = claim('tenant')",
                        "--columns",
                        "id,mail",
                        "--mask",
                        "mail='x=y'"))
                .contains("claim('tenant')");
        assertThat(command("query", sandbox.id("t"), "--as", "user:" + user, "--json"))
                .containsIgnoringWhitespaces("\"rows\":[{\"id\":3,\"mail\":\"x=y\"}]");
        assertThat(command("access", sandbox.id("t"), "user:" + user))
                .containsPattern("read +restricted +group:" + user + " has read on")
                .containsPattern("write +none");
        assertThat(server.request()
                        .get("/api/v1/audit?action=view_as&object=" + sandbox.id("t"))
                        .<String>path("items[0].detail"))
                .isEqualTo("user:" + user);
        server.request()
                .get("/api/v1/tables/" + sandbox.id("t") + "?as=user:nobody")
                .then()
                .statusCode(403);
        await().untilAsserted(() -> assertThat(server.request()
                        .get("/api/v1/audit?action=view_as&object=" + sandbox.id("t"))
                        .<String>path("items[0].outcome"))
                .isEqualTo("failed"));
    }

    private String command(String... words) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                        Stream.concat(Stream.of("./monodon"), Stream.of(words)).toList())
                .redirectErrorStream(true);
        command.environment().putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()));
        return new String(command.start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void aCopyOrAViewHoldsOnlyWhatItsMakerSees() {
        create("lance");
        Principal maker = holder("read", "{`filter`: `tenant = 'a'`, `masks`: {`mail`: `'hidden'`}}")
                .with(sandbox.name(), "create");
        as(maker).run("CREATE TABLE copy AS FROM t");
        as(maker).run("CREATE VIEW plain AS FROM t");
        String job = Sandbox.post(
                        maker.request(),
                        "/api/v1/materialized-views/" + sandbox.id("stored"),
                        Map.of("query", "SELECT * FROM `" + sandbox.name() + "`.t"))
                .path("id");
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        maker.request().get("/api/v1/jobs/" + job).path("state").equals("done"));
        for (String made : List.of("copy", "plain", "stored")) {
            assertThat(as(maker).rows("SELECT id, mail FROM " + made + " ORDER BY id"))
                    .containsExactly("1 hidden", "2 hidden");
        }
        String location =
                server.request().get("/api/v1/entries/" + sandbox.id("t")).path("location");
        sandbox.lance(maker.request(), "clone", "clone", Map.of("source_location", location))
                .then()
                .statusCode(403);
        Sandbox.post(maker.request(), "/api/v1/tables/" + sandbox.id("t") + "/export", Map.of("to", sandbox.id("out")))
                .then()
                .statusCode(403);

        // A view that was made with the whole table stops following it.
        Principal owner =
                Principal.create(server).with(sandbox.name(), "create").with(sandbox.id("t"), "read");
        as(owner).run("CREATE MATERIALIZED VIEW whole AS SELECT id FROM t");
        grant(sandbox.id("t"), owner.subject(), "read", "{`filter`: `id = 1`}");
        as(owner).refuses("REFRESH MATERIALIZED VIEW whole", 403, "READ");
    }

    @Test
    void theSdkReadsAndWritesOnlyItsOwnRowsAndBlobs() {
        Principal tenant = Principal.create(server);
        Principal masked = Principal.create(server);
        grant(sandbox.name(), tenant.subject(), "write", "{`filter`: `tenant = 'a'`}");
        grant(sandbox.name(), masked.subject(), "read", "{`masks`: {`media`: `NULL`}}");
        JsonNode left = Sdk.run(
                """
                const connect = (apiKey) => lancedb.connect("db://" + args.name, { apiKey, hostOverride: args.url });
                const schema = new arrow.Schema([
                  new arrow.Field("id", new arrow.Int32()), new arrow.Field("tenant", new arrow.Utf8()), lancedb.blob("media")]);
                const row = (id, tenant) => ({ id, tenant, media: Buffer.from(tenant + id) });
                const whole = await (await connect(args.admin)).createTable("t", [row(1, "b"), row(1, "a"), row(2, "b")], { schema });
                await whole.createIndex("id", { config: lancedb.Index.btree() });
                const own = await (await connect(args.tenant)).openTable("t");
                assert.equal(await own.countRows(), 1);
                assert.deepEqual((await own.listIndices()).map((index) => index.name), ["id_idx"]);
                assert.ok((await own.listVersions()).length > 0);
                assert.deepEqual((await own.takeRowIds([0n, 1n, 2n]).toArray()).map((each) => each.tenant), ["a"]);
                assert.deepEqual((await own.takeOffsets([0, 1]).toArray()).map((each) => each.tenant), ["a"]);
                assert.deepEqual(await own.fetchBlobs("media", [1n]), [Buffer.from("a1")]);
                await assert.rejects(own.fetchBlobs("media", [0n]), /no row with the id 0/);
                await assert.rejects(own.stats(), /Use SQL/);

                await own.add([row(3, "a")]);
                await assert.rejects(own.add([row(4, "a"), row(5, "b")]), /outside the filter/);
                await assert.rejects(own.add([row(4, "a")], { mode: "overwrite" }), /whole table/);
                const upsert = () => own.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll();
                await assert.rejects(upsert().execute([row(1, "b")]), /outside the filter/);
                const merged = await upsert().whenNotMatchedBySourceDelete().execute([row(1, "a"), row(2, "a")]);
                assert.deepEqual([merged.numUpdatedRows, merged.numInsertedRows, merged.numDeletedRows], [1, 1, 1]);
                await own.update({ valuesSql: { id: "id + 10" } });
                await own.delete("id <> 11");

                const blind = await (await connect(args.masked)).openTable("t");
                assert.deepEqual((await blind.query().toArray()).map((each) => each.media), [null, null, null]);
                await assert.rejects(blind.fetchBlobs("media", [0n]), /masked for you/);
                return (await whole.query().select(["id", "tenant"]).toArray()).map((each) => each.tenant + each.id).sort();""",
                Map.of(
                        "name",
                        sandbox.name(),
                        "url",
                        server.url(),
                        "admin",
                        server.key(),
                        "tenant",
                        tenant.key(),
                        "masked",
                        masked.key()));
        assertThat(left).hasToString("[\"a11\",\"b1\",\"b2\"]");
        assertThat(as(masked).rows("SELECT count(media) FROM t")).containsExactly("0");
    }
}
