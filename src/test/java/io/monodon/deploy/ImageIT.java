package io.monodon.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;

@EnabledIf(value = "hasDockerEngine", disabledReason = "There is no Docker engine")
class ImageIT {
    private static final int PORT = 8181;

    static boolean hasDockerEngine() {
        return System.getProperty("os.name").equals("Linux")
                && (System.getenv("DOCKER_HOST") != null || Files.isWritable(Path.of("/var/run/docker.sock")));
    }

    @Test
    void servesAsAnotherUserThanRoot() throws IOException, InterruptedException {
        var image = new ImageFromDockerfile().withFileFromPath("Dockerfile", Path.of("docker/Dockerfile"));
        try (var archives = Files.newDirectoryStream(Path.of("target"), "monodon-*.tar.gz")) {
            archives.forEach(archive -> image.withFileFromPath(archive.toString(), archive));
        }
        try (GenericContainer<?> container = new GenericContainer<>(image)) {
            container
                    .withEnv("MONODON_ADMIN_KEY", "key")
                    .withExposedPorts(PORT)
                    .waitingFor(Wait.forHttp("/q/health/ready").withStartupTimeout(Duration.ofMinutes(3)))
                    .start();
            assertThat(container.execInContainer("id", "-u").getStdout().strip())
                    .isEqualTo("10001");
            assertThat(container.execInContainer("monodon", "demo").getExitCode())
                    .isZero();
            String url = "http://%s:%d/v1/table/demo$animals/count_rows"
                    .formatted(container.getHost(), container.getMappedPort(PORT));
            assertThat(RestAssured.given()
                            .urlEncodingEnabled(false)
                            .header("x-api-key", "key")
                            .post(url)
                            .asString())
                    .isEqualTo("30");
        }
    }
}
