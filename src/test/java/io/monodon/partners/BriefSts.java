package io.monodon.partners;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.monodon.storage.s3.StsRole;
import io.monodon.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/// Stands before Ceph's STS, and has it grant seconds where the server asks for at least a quarter of an hour.
final class BriefSts implements AutoCloseable {
    static final Duration LIFETIME = Duration.ofSeconds(10);

    private final Ceph ceph;
    private final StsRole role;
    private final HttpServer http;

    BriefSts(Ceph ceph) throws IOException {
        this.ceph = ceph;
        role = new StsRole(Ceph.ROLE, null, ceph.url(), "us-east-1", StaticCredentialsProvider.create(Ceph.KEYS));
        http = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Server.freePort()), 0, "/", this::assume);
        http.start();
    }

    /// The settings of a server that vends through this.
    Map<String, String> root() {
        var settings = new HashMap<>(ceph.root());
        settings.put(
                "MONODON_STORAGE_DEFAULT_STS_ENDPOINT",
                "http://127.0.0.1:" + http.getAddress().getPort());
        return settings;
    }

    private void assume(HttpExchange call) throws IOException {
        try (call) {
            String policy = new String(call.getRequestBody().readAllBytes(), UTF_8)
                    .replaceFirst("(?s).*&Policy=([^&]*).*", "$1");
            StsRole.Session session = role.assume("brief", URLDecoder.decode(policy, UTF_8), LIFETIME);
            byte[] reply = """
                    <AssumeRoleResponse><AssumeRoleResult><Credentials>
                    <AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
                    <SessionToken>%s</SessionToken><Expiration>%s</Expiration>
                    </Credentials></AssumeRoleResult></AssumeRoleResponse>""".formatted(session.id(), session.secret(), session.token(), session.expires())
                    .getBytes(UTF_8);
            call.sendResponseHeaders(200, reply.length);
            call.getResponseBody().write(reply);
        }
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
