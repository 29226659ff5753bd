package io.monodon.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.util.ByteBuffers;

/// Finds a text in files and in their names, also inside Zstandard frames, Avro blocks and ZIP entries.
public final class ByteSearch {
    private static final String ZSTANDARD = "(\u00b5/\u00fd";

    private ByteSearch() {}

    /// The files and folders at or below a path that hold the text.
    public static List<String> holders(Path root, String text) throws IOException {
        var holders = new ArrayList<String>();
        for (Path path : walk(root)) {
            if (path.toString().contains(text)
                    || (Files.isRegularFile(path) && decoded(path).contains(text))) {
                holders.add(path.toString());
            }
        }
        return holders;
    }

    private static List<Path> walk(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
        }
    }

    private static String decoded(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        String raw = new String(bytes, ISO_8859_1);
        var all = new ByteArrayOutputStream();
        for (int at = raw.indexOf(ZSTANDARD); at >= 0; at = raw.indexOf(ZSTANDARD, at + 1)) {
            try (var frame = new ZstdInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at))) {
                for (int next = frame.read(); next >= 0; next = frame.read()) {
                    all.write(next);
                }
            } catch (IOException _) {
                // What follows a frame is no frame.
            }
        }
        if (file.toString().endsWith(".avro")) {
            try (var blocks = new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
                while (blocks.hasNext()) {
                    all.write(ByteBuffers.toByteArray(blocks.nextBlock()));
                }
            }
        } else if (file.toString().endsWith(".zip")) {
            try (var entries = new ZipInputStream(new ByteArrayInputStream(bytes))) {
                while (entries.getNextEntry() != null) {
                    entries.transferTo(all);
                }
            }
        }
        return raw + all.toString(ISO_8859_1);
    }
}
