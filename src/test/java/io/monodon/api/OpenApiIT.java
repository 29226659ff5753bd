package io.monodon.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Server;
import jakarta.ws.rs.HttpMethod;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiIT {
    private static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("openapi"))) {
            return files.toList();
        }
    }

    @Test
    void describesEveryRouteAndNoOther() throws IOException {
        List<String> served = new ClassFileImporter()
                .importPackages("io.monodon.api").stream()
                        .filter(type -> type.isAnnotatedWith(jakarta.ws.rs.Path.class))
                        .map(JavaClass::reflect)
                        .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                        .flatMap(OpenApiIT::operations)
                        .toList();
        assertThat(files().stream().flatMap(file -> OpenApi.read(file).operations().stream()))
                .containsExactlyInAnyOrderElementsOf(served);
    }

    private static Stream<String> operations(Method method) {
        String template = (pathOf(method.getDeclaringClass()) + pathOf(method)).replaceAll("/+", "/");
        return Arrays.stream(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                // A template that takes any path only refuses what is not served.
                .filter(verb -> verb != null && !template.contains(":.+}"))
                .map(verb -> OpenApi.operation(verb.value(), template));
    }

    private static String pathOf(AnnotatedElement element) {
        jakarta.ws.rs.Path path = element.getAnnotation(jakarta.ws.rs.Path.class);
        return path == null ? "" : "/" + path.value();
    }

    @Test
    void isServed() throws IOException {
        for (Path file : files()) {
            assertThat(Server.shared()
                            .request()
                            .get("/openapi/" + file.getFileName())
                            .asByteArray())
                    .isEqualTo(Files.readAllBytes(file));
        }
    }
}
