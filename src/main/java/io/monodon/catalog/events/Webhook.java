package io.monodon.catalog.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/// Posts each event as a structured CloudEvent, signed as Standard Webhooks lays down.
final class Webhook implements Destination {
    private static final String SECRET_PREFIX = "whsec_";
    private static final String HMAC = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final URI url;
    private final SecretKeySpec key;
    private final CloseableHttpClient http;

    /// The addresses that are checked here are the ones that the client connects to.
    private static final class CheckedResolver extends SystemDefaultDnsResolver {
        @Override
        public InetAddress[] resolve(String host) throws UnknownHostException {
            InetAddress[] addresses = super.resolve(host);
            for (InetAddress address : addresses) {
                WebhookOrigins.checkAddress(host, address);
            }
            return addresses;
        }
    }

    Webhook(URI url, String secret) {
        this.url = url;
        key = new SecretKeySpec(Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length())), HMAC);
        http = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(new CheckedResolver())
                        .setMaxConnPerRoute(Delivery.AT_ONCE)
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(Timeout.of(TIMEOUT))
                                .setSocketTimeout(Timeout.of(TIMEOUT))
                                .build())
                        .build())
                .setUserAgent("Monodon")
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    static String newSecret() {
        var bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return SECRET_PREFIX + Base64.getEncoder().encodeToString(bytes);
    }

    @Override
    public void send(Event event) throws IOException {
        byte[] body = event.bytes();
        long seconds = Instant.now().getEpochSecond();
        var request = new HttpPost(url);
        request.setEntity(new ByteArrayEntity(body, ContentType.parse(Event.MEDIA_TYPE)));
        request.setHeader("webhook-id", event.position());
        request.setHeader("webhook-timestamp", seconds);
        request.setHeader("webhook-signature", "v1," + sign(event.position() + "." + seconds + ".", body));
        // The socket's own timeout would let a reply trickle in for ever.
        var answered = new CompletableFuture<Boolean>();
        var _ = answered.orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).exceptionally(_ -> request.cancel());
        int status;
        try {
            status = http.execute(request, HttpResponse::getCode);
        } catch (IOException e) {
            throw request.isCancelled()
                    ? new IOException("No reply came in " + TIMEOUT.toSeconds() + " seconds", e)
                    : e;
        } finally {
            answered.complete(true);
        }
        if (status / 100 != 2) {
            throw new IOException("The webhook answered with status " + status);
        }
    }

    private String sign(String head, byte[] body) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            mac.update(head.getBytes(UTF_8));
            return Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        http.close(CloseMode.IMMEDIATE);
    }
}
