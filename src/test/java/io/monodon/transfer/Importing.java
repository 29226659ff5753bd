package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.base.Execution;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.Json;
import io.monodon.transfer.csv.CsvOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;

/// Reads uploads as an import does, and gives the result as text.
///
/// @param known the columns of the table that the rows join; null for a new table
record Importing(ImportOptions options, @Nullable Schema known, Execution execution) {
    /// @param lines the columns with their types, and then the rows as JSON Lines in single quotes
    record Result(List<String> lines, ImportReport report, Schema schema) {}

    Importing(Execution execution) {
        this(ImportOptions.NONE, null, execution);
    }

    Importing with(CsvOptions csv) {
        return new Importing(
                new ImportOptions(null, options.vectors(), options.renames(), options.types(), options.excluded(), csv),
                known,
                execution);
    }

    Importing with(Map<String, String> renames, Map<String, String> types, Set<String> excluded) {
        return new Importing(
                new ImportOptions(null, options.vectors(), renames, types, excluded, options.csv()), known, execution);
    }

    Importing into(Schema table) {
        return new Importing(options, table, execution);
    }

    /// @param files text or bytes, by name
    static byte[] tar(Map<String, ?> files) throws IOException {
        var archive = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(archive)) {
            for (var file : new TreeMap<>(files).entrySet()) {
                byte[] bytes = file.getValue() instanceof byte[] given
                        ? given
                        : file.getValue().toString().getBytes(UTF_8);
                var entry = new TarArchiveEntry(file.getKey());
                entry.setSize(bytes.length);
                tar.putArchiveEntry(entry);
                tar.write(bytes);
                tar.closeArchiveEntry();
            }
        }
        return archive.toByteArray();
    }

    Result read(Map<String, ?> uploads) throws IOException {
        var text = new ByteArrayOutputStream();
        Result result = write(uploads, FileFormat.JSONL, text);
        result.lines.addAll(text.toString(UTF_8).replace('"', '\'').lines().toList());
        return result;
    }

    List<String> lines(String name, Object content) throws IOException {
        return read(Map.of(name, content)).lines;
    }

    /// The rows of some uploads, exported as one file.
    byte[] convert(Map<String, ?> uploads, FileFormat format) throws IOException {
        var file = new ByteArrayOutputStream();
        write(uploads, format, file);
        return file.toByteArray();
    }

    private Result write(Map<String, ?> uploads, FileFormat format, OutputStream output) throws IOException {
        try (var files = new RowFiles(options, execution);
                BatchStream rows = Json.asText(
                        files.read(new Archive(new ByteArrayInputStream(tar(uploads)), null), known),
                        execution.allocator())) {
            RowOutput.write(rows, format, output);
            String columns = rows.schema().getFields().stream()
                    .map(field -> field.getName() + " " + (Blobs.isStruct(field) ? "blob" : Fields.describe(field)))
                    .collect(Collectors.joining("; "));
            return new Result(new ArrayList<>(List.of(columns)), files.report(), rows.schema());
        }
    }
}
