package io.monodon.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;

/// The classes that a server loads as it starts, archived so that later ones start in little more than half the time.
final class ClassArchive {
    private static final Path FILE = Path.of("target/server.jsa").toAbsolutePath();
    private static final Path SERVER = Path.of("target/quarkus-app/quarkus-run.jar");

    /// Making it takes as long as a few starts save, so a single test goes without.
    private static final int STARTS_WITHOUT = 3;

    private static int starts;
    private static boolean making;

    private ClassArchive() {}

    /// The options of a server's JVM that uses it. The JVM would log that it archives no graph of added modules.
    static synchronized Optional<String> option() throws IOException {
        if (!making && ++starts > STARTS_WITHOUT) {
            try (var _ = Exclusive.take("server.jsa")) {
                if (!isFresh()) {
                    make();
                }
            }
        }
        return isFresh() ? Optional.of("-Xlog:cds=off -XX:SharedArchiveFile=" + FILE) : Optional.empty();
    }

    private static boolean isFresh() {
        return FILE.toFile().lastModified() > SERVER.toFile().lastModified();
    }

    private static void make() throws IOException {
        Path staged = FILE.resolveSibling("staged.jsa");
        making = true;
        try {
            Server.start(Map.of("JAVA_OPTS", "-XX:ArchiveClassesAtExit=" + staged))
                    .close();
        } finally {
            making = false;
        }
        Files.move(staged, FILE, StandardCopyOption.ATOMIC_MOVE);
    }
}
