package io.monodon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.storage.local.LocalStore;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/// A server behind a self-signed certificate, and what its clients need to trust that.
public record SecureServer(Server server, TrustManagerFactory trust, String certificate) {
    private static final String PASSWORD = "password";
    private static SecureServer shared;

    public static synchronized SecureServer shared() {
        if (shared == null) {
            try {
                Path folder = Files.createTempDirectory("certificate");
                shared = start(folder);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    shared.server.close();
                    new LocalStore(folder).deleteFolder("");
                }));
            } catch (IOException | InterruptedException | GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
        return shared;
    }

    public HttpClient client() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return HttpClient.newBuilder().sslContext(context).build();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static SecureServer start(Path folder) throws IOException, InterruptedException, GeneralSecurityException {
        Path file = folder.resolve("keys.p12");
        String keytool = Path.of(Artifacts.java()).resolveSibling("keytool").toString();
        Process generation = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-alias",
                        "a",
                        "-keyalg",
                        "RSA",
                        "-dname",
                        "CN=127.0.0.1",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        "" + file,
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(generation.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        Map<String, String> settings = Map.of(
                "MONODON_TLS_CERTIFICATE",
                pem(folder, "CERTIFICATE", keys.getCertificate("a").getEncoded()),
                "MONODON_TLS_KEY",
                pem(
                        folder,
                        "PRIVATE KEY",
                        keys.getKey("a", PASSWORD.toCharArray()).getEncoded()));
        return new SecureServer(Server.start(settings), trust, settings.get("MONODON_TLS_CERTIFICATE"));
    }

    private static String pem(Path folder, String type, byte[] bytes) throws IOException {
        String text = "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(bytes));
        return Files.writeString(folder.resolve(type.replace(' ', '-')), text).toString();
    }
}
