package io.monodon.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/// Datasets written by upstream Lance, with its answers. They are kept outside the project, in the folder that the
/// `golden.dir` property names, so their tests carry the tag [#TAG].
public final class Golden {
    public static final String TAG = "golden";

    private Golden() {}

    public static Path dataset(String name) {
        return root().resolve(name);
    }

    public static List<String> names() throws IOException {
        try (Stream<Path> folders = Files.list(root())) {
            return folders.filter(Files::isDirectory)
                    .map(folder -> folder.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    /// The bytes of an expected file such as `expected.arrow`, which may be stored gzipped.
    public static byte[] expected(String name, String file) throws IOException {
        Path plain = dataset(name).resolve(file);
        if (Files.exists(plain)) {
            return Files.readAllBytes(plain);
        }
        try (var input = new GZIPInputStream(Files.newInputStream(plain.resolveSibling(file + ".gz")))) {
            return input.readAllBytes();
        }
    }

    private static Path root() {
        return Path.of(requireNonNull(System.getProperty("golden.dir"), "Set -Dgolden.dir to the golden datasets"));
    }
}
