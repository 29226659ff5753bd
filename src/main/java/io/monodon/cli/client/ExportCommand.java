package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.transfer.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Writes a Lance table as a Parquet, Arrow, JSON Lines or CSV file, or as an Iceberg table.")
public final class ExportCommand extends TableCommand {
    @Parameters(
            index = "1",
            paramLabel = "TARGET",
            description = "A file, - for standard output, or with --format iceberg a table's id.")
    private String target;

    @Option(
            names = "--format",
            description = "parquet, arrow, jsonl, csv or iceberg. Unless given, the file's name decides.")
    private @Nullable String format;

    @Option(names = "--columns", split = ",", paramLabel = "COLUMN", description = "All unless given.")
    private @Nullable List<String> columns;

    @Option(names = "--where", paramLabel = "SQL", description = "A filter. Not for Iceberg.")
    private @Nullable String filter;

    @Option(names = "--replace", description = "Replaces the file, or the Iceberg table's rows, if it exists.")
    private boolean replace;

    @Mixin
    private Version version = new Version();

    @Override
    void run(Client api) throws IOException, InterruptedException {
        ObjectNode body = version.toBody().putPOJO("columns", columns);
        String route = "/api/v1/tables/" + Routes.escape(table);
        if (filter != null) {
            body.put("filter", filter);
        }
        if ("iceberg".equalsIgnoreCase(format)) {
            follow(api, jobOf(api.post(route + "/export", body.put("to", target).put("replace", replace))), false);
            return;
        }
        body.put(
                "format",
                format != null
                        ? format
                        : FileFormat.ofName(target.equals("-") ? ".jsonl" : target)
                                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                                        target + " does not end in .parquet, .arrow, .jsonl or .csv; give --format"))
                                .name());
        if (target.equals("-")) {
            try (InputStream rows = api.download(route + "/download", body)) {
                rows.transferTo(System.out);
            }
        } else {
            save(api, route + "/download", body, Path.of(target).toAbsolutePath());
        }
    }

    /// The file appears whole or not at all.
    private void save(Client api, String route, JsonNode body, Path file) throws IOException {
        if (Files.exists(file) && !replace) {
            throw ErrorCode.INVALID_INPUT.error(target + " exists; give --replace to write over it");
        }
        if (!Files.isDirectory(file.resolveSibling("."))) {
            throw ErrorCode.INVALID_INPUT.error("There is no folder " + file.getParent());
        }
        Path partial = file.resolveSibling("." + UUID.randomUUID() + ".partial");
        try {
            try (InputStream rows = api.download(route, body);
                    OutputStream output = Files.newOutputStream(partial);
                    var bar = new ProgressBar("export " + table)) {
                var _ = bar.copy(rows, output, 0, 0);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        long size = Files.size(file);
        answer(Map.of("file", file.toString(), "bytes", size), () -> "Wrote %,d bytes to %s".formatted(size, target));
    }
}
