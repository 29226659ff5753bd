package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.storage.local.LocalStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The files of one import, kept in a temporary folder until this is closed, since Parquet is read from its end and
/// text twice.
final class ReceivedFiles implements AutoCloseable {
    private static final int MOST_FILES = 1_000_000;
    private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(UTF_8);

    /// Tables that would otherwise be taken for files to keep whole.
    private static final Pattern OTHER_TABLE = Pattern.compile("(?i).*\\.(xls[xmb]?|ods|orc|avro)");

    private final Path folder = Files.createTempDirectory("monodon-import");
    private final Map<String, Upload> all = new LinkedHashMap<>();
    private final SequencedMap<Upload, FileFormat> ofRows = new LinkedHashMap<>();
    private final Map<String, Upload> whole = new LinkedHashMap<>();
    private final ImportReport report;

    ReceivedFiles(ImportReport report) throws IOException {
        this.report = report;
    }

    /// @param format that of all the files of rows; null to go by their names
    void receive(Archive archive, @Nullable FileFormat format) throws IOException {
        int count = 0;
        for (String name = archive.next(); name != null; name = archive.next()) {
            if (++count > MOST_FILES) {
                throw ErrorCode.LIMIT_EXCEEDED.error("An import takes at most " + MOST_FILES + " files");
            }
            Folder.checkPlain(name);
            if (archive.isSeveral() && Folder.isLeftover(name)) {
                report.skip(name);
                continue;
            }
            var file = new Upload(name, folder.resolve(Integer.toString(count)), Map.of());
            if (all.put(name, file) != null) {
                throw ErrorCode.INVALID_INPUT.error("The upload holds " + name + " twice");
            }
            Files.copy(archive.content(), file.path());
        }
        if (all.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("The upload holds no file");
        }
        sort(format);
    }

    private void sort(@Nullable FileFormat given) throws IOException {
        Set<String> content = all.size() == 1 ? all.keySet() : Folder.content(all.keySet());
        var formats = new LinkedHashMap<String, FileFormat>();
        for (String name : content) {
            Optional.ofNullable(given)
                    .or(() -> FileFormat.ofInput(name))
                    .or(() -> Optional.of(FileFormat.PARQUET).filter(_ -> isParquet(name)))
                    .ifPresent(format -> formats.put(name, format));
        }
        List<String> others =
                content.stream().filter(name -> !formats.containsKey(name)).toList();
        boolean keptWhole = formats.isEmpty()
                ? all.size() > 1
                        && (others.isEmpty()
                                || !others.stream()
                                        .allMatch(name ->
                                                OTHER_TABLE.matcher(name).matches() || Folder.isBare(name)))
                : formats.keySet().stream().allMatch(Folder::isMetadata);
        if (!others.isEmpty() && !keptWhole) {
            throw ErrorCode.INVALID_INPUT.error(
                    others.getFirst()
                            + " does not end in .csv, .tsv, .parquet, .arrow, .jsonl or .tar; give its format, or the format 'files' to store it as a blob");
        }
        Map<String, String> labels = formats.isEmpty() ? Folder.labels(others) : Map.of();
        // Among documents, a README is one more.
        boolean keepsCards = formats.isEmpty() && labels.isEmpty();
        Map<String, String> splits = Folder.splits(formats.isEmpty() ? labels.keySet() : formats.keySet());
        boolean hasClasses = !labels.equals(splits);
        for (Upload file : all.values()) {
            var columns = new LinkedHashMap<String, String>();
            Optional.ofNullable(splits.get(file.name())).ifPresent(split -> columns.put("split", split));
            Optional.ofNullable(labels.get(file.name()))
                    .filter(_ -> hasClasses)
                    .ifPresent(label -> columns.put("label", label));
            var labelled = new Upload(file.name(), file.path(), columns);
            FileFormat format = formats.get(file.name());
            if (format != null) {
                ofRows.put(labelled, format);
            } else if (keepsCards || content.contains(file.name())) {
                whole.put(file.name(), labelled);
            } else {
                report.skip(file.name());
            }
        }
    }

    private boolean isParquet(String name) {
        Upload file = requireNonNull(all.get(name));
        return Folder.isBare(name)
                && file.reading(() -> "", () -> {
                    try (InputStream bytes = Files.newInputStream(file.path())) {
                        return Arrays.equals(bytes.readNBytes(PARQUET_MAGIC.length), PARQUET_MAGIC);
                    }
                });
    }

    SequencedMap<Upload, FileFormat> ofRows() {
        return ofRows;
    }

    /// By name, the files that become blobs: each a row if there are no files of rows, and else where those name them.
    Map<String, Upload> whole() {
        return whole;
    }

    @Override
    public void close() {
        new LocalStore(folder).deleteFolder("");
    }
}
