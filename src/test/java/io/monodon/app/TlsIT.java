package io.monodon.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Artifacts;
import io.monodon.testing.Server;
import io.restassured.RestAssured;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsIT {
    private static final String PASSWORD = "password";

    @Test
    void servesOnlyHttpsWithTheGivenCertificate(@TempDir Path folder)
            throws IOException, InterruptedException, GeneralSecurityException {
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
        Map<String, String> settings = Map.of(
                "MONODON_TLS_CERTIFICATE",
                        pem(folder, "CERTIFICATE", keys.getCertificate("a").getEncoded()),
                "MONODON_TLS_KEY",
                        pem(
                                folder,
                                "PRIVATE KEY",
                                keys.getKey("a", PASSWORD.toCharArray()).getEncoded()));

        try (Server server = Server.start(settings)) {
            RestAssured.given()
                    .trustStore(file.toFile(), PASSWORD)
                    .header("x-api-key", server.key())
                    .get(server.url() + "/api/v1/me")
                    .then()
                    .statusCode(200);
            assertThat(server.log()).contains("https://127.0.0.1");
            assertThatThrownBy(() -> RestAssured.get(server.url().replace("https", "http") + "/q/health/ready"))
                    .isInstanceOf(IOException.class);
        }
    }

    private static String pem(Path folder, String type, byte[] bytes) throws IOException {
        String text = "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(bytes));
        return Files.writeString(folder.resolve(type.replace(' ', '-')), text).toString();
    }
}
