package io.monodon.transfer;

import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// The kinds of file that tables are imported from and exported to.
public enum FileFormat {
    PARQUET("application/vnd.apache.parquet", "parquet", "pq"),
    ARROW(Ipc.STREAM_TYPE, "arrow", "arrows", "ipc", "feather"),
    JSONL("application/jsonl", "jsonl", "ndjson", "json"),
    /// Any files, each as one row that holds it as a blob.
    FILES("application/x-tar");

    private final String mediaType;

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    private final List<String> extensions;

    FileFormat(String mediaType, String... extensions) {
        this.mediaType = mediaType;
        this.extensions = List.of(extensions);
    }

    public static FileFormat fromString(String text) {
        return Stream.of(values())
                .filter(format -> format.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                        "The format is parquet, arrow, jsonl or files, not '" + text + "'"));
    }

    /// The format of rows that a file's name says it has.
    public static Optional<FileFormat> ofName(String file) {
        String lower = file.toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> format.extensions.stream().anyMatch(end -> lower.endsWith("." + end)))
                .findFirst();
    }

    /// As [#ofName], and also JSON Lines in gzip, which is read but not written.
    public static Optional<FileFormat> ofInput(String file) {
        return isGzip(file) ? ofName(file.substring(0, file.lastIndexOf('.'))).filter(JSONL::equals) : ofName(file);
    }

    static boolean isGzip(String file) {
        return file.toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    public String mediaType() {
        return mediaType;
    }
}
