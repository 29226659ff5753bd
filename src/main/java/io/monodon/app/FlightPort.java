package io.monodon.app;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.monodon.api.flight.FlightService;
import io.monodon.base.ErrorCode;
import io.quarkus.tls.CertificateUpdatedEvent;
import io.quarkus.tls.TlsConfiguration;
import io.quarkus.tls.TlsConfigurationRegistry;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.X509KeyManager;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The port of Flight SQL, on the host of HTTP and with its certificate.
@Singleton
final class FlightPort {
    private static final Logger LOG = Logger.getLogger(FlightPort.class);
    private static final int LAST_PORT = 65_535;
    private static final int CALLS_PER_CONNECTION = 128;
    private static final Duration DRAIN = Duration.ofSeconds(20);

    private final FlightService service;
    private final TlsConfigurationRegistry tls;
    private final Vertx vertx;
    private final AdvancedTlsX509KeyManager identity = new AdvancedTlsX509KeyManager();
    private volatile @Nullable Server server;

    FlightPort(FlightService service, TlsConfigurationRegistry tls, Vertx vertx) {
        this.service = service;
        this.tls = tls;
        this.vertx = vertx;
    }

    /// Empty unless this server holds it.
    Optional<Integer> port() {
        return Optional.ofNullable(server).map(Server::getPort);
    }

    /// A port that was asked for must open. The default one is given up if something else has it.
    void open() {
        int http = ConfigProvider.getConfig().getValue("quarkus.http.port", Integer.class);
        String asked = Settings.text("FLIGHT_PORT").orElse(null);
        if ("off".equals(asked) || (asked == null && (http == 0 || http == LAST_PORT))) {
            return;
        }
        int port = asked == null ? http + 1 : parse(asked, http);
        try {
            server = build(port).start();
        } catch (IOException e) {
            String problem = "Port %d cannot be opened for Flight SQL (%s)".formatted(port, Service.explain(e));
            if (asked != null) {
                throw ErrorCode.INVALID_INPUT.error(problem + "; choose another with MONODON_FLIGHT_PORT", e);
            }
            LOG.warn(problem + ", so it is off. LanceDB's SDK sends its key to that port, whatever has it, unless it is"
                    + " given a sql_host_override. Choose another --port, or set MONODON_FLIGHT_PORT");
        }
    }

    private static int parse(String text, int http) {
        int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > LAST_PORT || port == http) {
            throw ErrorCode.INVALID_INPUT.error(
                    "MONODON_FLIGHT_PORT must be off, or a port other than that of HTTP, not '" + text + "'");
        }
        return port;
    }

    private Server build(int port) {
        String host = ConfigProvider.getConfig().getValue("quarkus.http.host", String.class);
        return NettyServerBuilder.forAddress(new InetSocketAddress(host, port), credentials())
                .addService(service.definition())
                .executor(Executors.newVirtualThreadPerTaskExecutor())
                // At its own limit gRPC may reset the stream before it says why, so a call's limit comes first.
                .maxInboundMessageSize(2 * FlightService.LARGEST_MESSAGE)
                .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
                .maxConnectionIdle(30, TimeUnit.MINUTES)
                .keepAliveTime(1, TimeUnit.MINUTES)
                .permitKeepAliveTime(5, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .build();
    }

    private ServerCredentials credentials() {
        TlsConfiguration https = tls.get("https").orElse(null);
        if (https == null) {
            return InsecureServerCredentials.create();
        }
        present(https);
        return TlsServerCredentials.newBuilder().keyManager(identity).build();
    }

    void renew(@Observes CertificateUpdatedEvent event) {
        present(event.tlsConfiguration());
    }

    private void present(TlsConfiguration https) {
        try {
            var keys = (X509KeyManager)
                    https.getKeyStoreOptions().getKeyManagerFactory(vertx).getKeyManagers()[0];
            String alias = https.getKeyStore().aliases().nextElement();
            identity.updateIdentityCredentials(keys.getCertificateChain(alias), keys.getPrivateKey(alias));
        } catch (Exception e) {
            throw ErrorCode.INVALID_INPUT.error("The TLS certificate cannot be used for Flight SQL: " + e, e);
        }
    }

    /// Lets the calls under way end, for a while.
    void close() throws InterruptedException {
        Server open = server;
        if (open != null && !open.shutdown().awaitTermination(DRAIN.toSeconds(), TimeUnit.SECONDS)) {
            open.shutdownNow();
        }
    }
}
