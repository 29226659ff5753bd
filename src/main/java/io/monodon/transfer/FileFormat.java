package io.monodon.transfer;

import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/// The kinds of file that tables are imported from and exported to.
public enum FileFormat {
    PARQUET("application/vnd.apache.parquet", "parquet", "pq"),
    ARROW(Ipc.STREAM_TYPE, "arrow", "arrows", "ipc", "feather"),
    JSONL("application/jsonl", "jsonl", "ndjson", "json"),
    CSV(CsvOutput.MEDIA_TYPE, "csv"),
    TSV("text/tab-separated-values", "tsv", "tab"),
    WEBDATASET("application/x-tar", "tar"),
    /// Any files, each as one row that holds it as a blob.
    FILES("application/x-tar");

    private static final Map<String, String> COMPRESSIONS = Map.of(
            "gz",
            CompressorStreamFactory.GZIP,
            "zst",
            CompressorStreamFactory.ZSTANDARD,
            "zstd",
            CompressorStreamFactory.ZSTANDARD,
            "bz2",
            CompressorStreamFactory.BZIP2);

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
                        "The format is csv, tsv, parquet, arrow, jsonl, webdataset or files, not '" + text + "'"));
    }

    /// The format of rows that a file's name says it has.
    public static Optional<FileFormat> ofName(String file) {
        String lower = file.toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> format.extensions.stream().anyMatch(end -> lower.endsWith("." + end)))
                .findFirst();
    }

    /// As [#ofName], and also compressed text and archives, which are read but not written.
    public static Optional<FileFormat> ofInput(String file) {
        return compressionOf(file) == null
                ? ofName(file)
                : ofName(file.substring(0, file.lastIndexOf('.')))
                        .filter(format -> format != PARQUET && format != ARROW);
    }

    static @Nullable String compressionOf(String file) {
        return COMPRESSIONS.get(file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
    }

    public String mediaType() {
        return mediaType;
    }
}
