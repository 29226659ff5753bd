package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Principal;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.Test;

/// What is asked of STS and told to clients. `CephIT` shows that a real service enforces it.
class VendingIT {
    private static final String DELEGATION = "X-Iceberg-Access-Delegation";

    private final StandIns standIns = StandIns.shared();
    private final Server server = standIns.server();
    private final Sandbox sandbox = standIns.sandbox("lent");

    VendingIT() throws IOException, JoseException {}

    private Map<String, String> options(Principal caller, String table) {
        return sandbox.lance(caller.request(), table, "describe", Map.of()).path("storage_options");
    }

    private JsonPath policy(String accessKey) {
        return new JsonPath(standIns.policies().get(accessKey));
    }

    private static Response createIceberg(
            Sandbox in, RequestSpecification caller, String name, Map<String, Object> more) {
        var body = new HashMap<>(more);
        body.putAll(Map.of("name", name, "schema", Sandbox.SCHEMA));
        return Sandbox.post(caller, in.icebergPath("tables"), body);
    }

    @Test
    void vendsToEachCallerAtTheirOwnLevel() {
        String arn = sandbox.createLance("t").replace("s3://", "arn:aws:s3:::");
        Principal writer = Principal.create(server).with(sandbox.name(), "write");
        Map<String, String> writing = options(writer, "t");
        assertThat(writing)
                .containsKeys("aws_secret_access_key", "aws_session_token", "aws_endpoint", "expires_at_millis")
                .doesNotContainValue(S3.SECRET_KEY);
        JsonPath policy = policy(writing.get("aws_access_key_id"));
        assertThat(policy.<String>getList("Statement.Resource.flatten()"))
                .containsExactly(arn + "/*", arn + "/_versions/*.manifest", "arn:aws:s3:::tables");
        assertThat(options(writer, "t")).isEqualTo(writing);
        assertThat(options(Principal.create(server).with(sandbox.name(), "write"), "t")
                        .get("aws_access_key_id"))
                .isNotEqualTo(writing.get("aws_access_key_id"));

        server.request()
                .delete(writer.with(sandbox.name(), "read").grantPath(sandbox.name(), "write"))
                .then()
                .statusCode(204);
        assertThat(policy(options(writer, "t").get("aws_access_key_id")).<String>getList("Statement.Action.flatten()"))
                .containsExactly("s3:GetObject", "s3:ListBucket");
        assertThat(options(Principal.create(server).with(sandbox.name(), "describe"), "t"))
                .doesNotContainKey("aws_access_key_id");

        Response events = server.request().get("/api/v1/audit?action=vend_credentials&caller=" + writer.subject());
        assertThat(events.<List<String>>path("items.detail"))
                .map(detail -> detail.split(" ")[0])
                .containsExactly("read", "write");
        assertThat(events.asString() + server.log()).doesNotContain("lent-secret", "lent-token");
    }

    @Test
    void vendsForIcebergOnlyWhenAskedAndNeverFromACache() {
        String key = UUID.randomUUID().toString();
        Supplier<Response> create = () -> createIceberg(
                sandbox,
                server.request().header(DELEGATION, "vended-credentials").header("Idempotency-Key", key),
                "t",
                Map.of());
        for (Response created : List.of(create.get(), create.get())) {
            assertThat(created.<Map<String, String>>path("config")).containsEntry("s3.session-token", "lent-token");
            assertThat(created.<String>path("'storage-credentials'[0].prefix"))
                    .isEqualTo(created.path("metadata.location"));
        }
        Response plain = server.request().get(sandbox.icebergPath("tables/t"));
        assertThat(plain.asString()).doesNotContain("lent-token");
        Response asked = server.request()
                .header(DELEGATION, "remote-signing, vended-credentials")
                .header("If-None-Match", plain.header("ETag"))
                .get(sandbox.icebergPath("tables/t"));
        assertThat(asked.asString()).contains("lent-token");
        assertThat(asked.header("ETag")).isNull();
    }

    @Test
    void refreshesAStagedTablesCredentialsForItsCreatorAlone() {
        Principal creator = Principal.create(server).with(sandbox.name(), "create");
        Response staged = createIceberg(
                sandbox, creator.request().header(DELEGATION, "vended-credentials"), "t", Map.of("stage-create", true));
        String refresh = "/iceberg/" + staged.<String>path("config.'client.refresh-credentials-endpoint'");
        assertThat(creator.request().get(refresh).asString()).contains("lent-token");
        Principal.create(server)
                .with(sandbox.name(), "create")
                .request()
                .get(refresh)
                .then()
                .statusCode(403);
    }

    @Test
    void keepsALocationTextInItsPolicy() {
        String root = sandbox.createLance("any").replaceAll("[^/]+$", "") + sandbox.name();
        Map<String, String> options = sandbox.lance(
                        server.request(), "t", "declare", Map.of("location", root + "/a*b?c$d\"e'é"))
                .path("storage_options");
        String escaped = root.replace("s3://tables/", "") + "/a${*}b${?}c${$}d\"e'é/*";
        JsonPath policy = policy(options.get("aws_access_key_id"));
        assertThat(policy.getString("Statement[0].Resource[0]")).isEqualTo("arn:aws:s3:::tables/" + escaped);
        assertThat(policy.<String>getList("Statement[-1].Condition.StringLike.'s3:prefix'"))
                .containsExactly(escaped);

        assertThat(sandbox.lance(server.request(), "u", "declare", Map.of("location", root + "/${aws:username}"))
                        .asString())
                .contains("cannot hold");
        assertThat(sandbox.lance(server.request(), "u", "declare", Map.of("location", root + "/long".repeat(120)))
                        .asString())
                .contains("too long");
        options = sandbox.lance(server.request(), "u", "declare", Map.of("location", root + "/long".repeat(80)))
                .path("storage_options");
        assertThat(standIns.policies().get(options.get("aws_access_key_id"))).hasSizeLessThan(2048);
    }

    @Test
    void signsRequestsThatStayInsideOneTable() throws IOException, InterruptedException {
        Sandbox plain = standIns.sandbox("plain");
        Response created = createIceberg(plain, server.request().header(DELEGATION, "remote-signing"), "t", Map.of());
        String own = created.<String>path("metadata.location").replace("s3://tables/", "");
        String sibling = createIceberg(plain, server.request(), "u", Map.of())
                .<String>path("metadata.location")
                .replace("s3://tables/", "");
        String route = "/iceberg/" + created.<String>path("config.'s3.signer.endpoint'");
        Principal writer = Principal.create(server).with(plain.id("t"), "write");
        String bucket = S3.shared().url() + "/tables";
        interface Signer {
            Response sign(String method, String uri, Map<String, ?> more);
        }
        Signer signer = (method, uri, more) -> {
            var body = new HashMap<String, Object>(
                    Map.of("region", S3.REGION, "method", method, "uri", uri, "headers", Map.of()));
            body.putAll(more);
            return Sandbox.post(writer.request(), route, body);
        };

        Response signed = signer.sign("PUT", bucket + "/" + own + "/data/a%20b", Map.of());
        var put =
                HttpRequest.newBuilder(URI.create(signed.path("uri"))).PUT(HttpRequest.BodyPublishers.ofString("rows"));
        signed.<Map<String, List<String>>>path("headers").forEach((name, values) -> {
            if (!name.equals("Host")) {
                put.header(name, values.getFirst());
            }
        });
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            assertThat(http.send(put.build(), HttpResponse.BodyHandlers.ofString())
                            .statusCode())
                    .isEqualTo(200);
        }
        assertThat(S3.shared().open("s3://tables/" + own).read("data/a b"))
                .asString(UTF_8)
                .isEqualTo("rows");
        String deletion = "<Delete><Object><Key>" + own + "/a</Key></Object><Object><Key>%s</Key></Object></Delete>";
        signer.sign("POST", bucket + "?delete", Map.of("body", deletion.formatted(own + "/b")))
                .then()
                .statusCode(200);
        signer.sign("GET", bucket + "?list-type=2&prefix=" + own + "/", Map.of())
                .then()
                .statusCode(200);

        assertThat(List.of(
                        signer.sign("GET", bucket + "/" + sibling + "/a", Map.of()),
                        signer.sign(
                                "GET", bucket + "/" + own + "/../" + sibling.replaceAll(".*/", "") + "/a", Map.of()),
                        signer.sign("GET", bucket + "/" + own + "/%2E%2E/a", Map.of()),
                        signer.sign("GET", bucket + "/" + own + "x/a", Map.of()),
                        signer.sign("GET", bucket + "2/" + own + "/a", Map.of()),
                        signer.sign("GET", server.url() + "/tables/" + own + "/a", Map.of()),
                        signer.sign("GET", bucket + "?list-type=2", Map.of()),
                        signer.sign("GET", bucket + "?list-type=2&prefix=" + own, Map.of()),
                        signer.sign("GET", bucket + "?list-type=2&prefix=" + own + "/&prefix=", Map.of()),
                        signer.sign("PUT", bucket + "?policy", Map.of()),
                        signer.sign("PUT", bucket + "/" + own + "/a?acl", Map.of()),
                        signer.sign(
                                "PUT",
                                bucket + "/" + own + "/a",
                                Map.of("headers", Map.of("X-Amz-Copy-Source", List.of("tables/" + sibling + "/a")))),
                        signer.sign("POST", bucket + "?delete", Map.of()),
                        signer.sign("POST", bucket + "?delete", Map.of("body", deletion.formatted(sibling + "/a"))),
                        signer.sign(
                                "POST", bucket + "?delete", Map.of("body", deletion.formatted(own + "/&#46;&#46;/a")))))
                .map(Response::statusCode)
                .isSubsetOf(400, 403);
    }
}
