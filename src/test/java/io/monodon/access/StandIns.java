package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.rest.RESTUtil;
import org.jose4j.lang.JoseException;

/// One server for the tests that need an issuer and STS. Its storage root `lent` has a role, and `plain` has none.
///
/// @param policies the session policy of each access key that STS has given
record StandIns(Server server, Issuer issuer, Map<String, String> policies) {
    private static StandIns shared;

    static synchronized StandIns shared() throws IOException, JoseException {
        if (shared == null) {
            HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            var issuer = new Issuer(http);
            var policies = new ConcurrentHashMap<String, String>();
            serve(http, "/", form -> assumeRole(form, policies));
            // Its thread is a daemon only if its starter is one.
            Thread.ofPlatform().daemon().start(http::start);
            var environment = new HashMap<>(S3.shared().root("lent"));
            environment.putAll(S3.shared().root("plain"));
            environment.putAll(Map.of(
                    "MONODON_STORAGE_LENT_ROLE_ARN",
                    "arn:aws:iam::1:role/lent",
                    "MONODON_STORAGE_LENT_STS_ENDPOINT",
                    "http://127.0.0.1:" + http.getAddress().getPort(),
                    "MONODON_OIDC_ISSUER",
                    issuer.url(),
                    "MONODON_OIDC_AUDIENCE",
                    Issuer.AUDIENCE));
            shared = new StandIns(Server.start(environment), issuer, policies);
            Runtime.getRuntime().addShutdownHook(new Thread(shared.server::close));
        }
        return shared;
    }

    static void serve(HttpServer http, String path, UnaryOperator<String> answer) {
        http.createContext(path, exchange -> {
            byte[] reply = answer.apply(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
    }

    private static String assumeRole(String form, Map<String, String> policies) {
        String id = UUID.randomUUID().toString();
        policies.put(id, RESTUtil.decodeFormData(form).get("Policy"));
        return """
                <AssumeRoleResponse><AssumeRoleResult><Credentials>
                <AccessKeyId>%s</AccessKeyId><SecretAccessKey>lent-secret</SecretAccessKey>
                <SessionToken>lent-token</SessionToken><Expiration>%s</Expiration>
                </Credentials></AssumeRoleResult></AssumeRoleResponse>""".formatted(id, Instant.now().plusSeconds(3600));
    }

    Sandbox sandbox(String root) {
        return Sandbox.create(server, Map.of("storage-root", root));
    }
}
