package io.monodon.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.transfer.Folder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Makes or fills a Lance table from CSV, Parquet, Arrow, JSON or WebDataset files, or from any files as blobs.",
            "All of it commits, or nothing."
        })
public final class ImportCommand extends TableCommand {
    private static final int MOST_LISTED = 10;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATH",
            description = "Files or folders. In a folder, hidden files and leftovers are left out.")
    private List<Path> paths;

    @Option(
            names = "--mode",
            defaultValue = "create",
            description = "create, append or overwrite. Default: ${DEFAULT-VALUE}")
    private String mode;

    @Option(
            names = "--format",
            description =
                    "csv, tsv, parquet, arrow, jsonl, webdataset, or files for blobs. Unless given, the files' names decide.")
    private @Nullable String format;

    @Mixin
    private ImportSettings settings = new ImportSettings();

    /// @param name as it is sent: a file's path as it was given, or its path below the folder that was
    private record Source(String name, Path path, long size) {}

    @Override
    void run(Client api) throws IOException {
        var skipped = new ArrayList<String>();
        List<Source> files = find(skipped);
        // Loose files need not wait on the server's disk until all have arrived.
        boolean loose = paths.stream().allMatch(Files::isDirectory)
                && Folder.isLoose(files.stream().map(Source::name).toList());
        String kind = format == null && loose ? "files" : format;
        String route = Routes.admin("tables", table, "import?mode=" + Routes.escape(mode))
                + (kind == null ? "" : "&format=" + Routes.escape(kind))
                + settings.toQuery();
        JsonNode done = api.upload(route, output -> send(files, output));
        skipped.forEach(done.withArrayProperty("skipped")::add);
        long rows = done.path("rows").asLong();
        String unit = ("files".equalsIgnoreCase(kind) ? "file" : "row") + (rows == 1 ? "" : "s");
        String summary = "Imported %,d %s into %s, as version %d"
                .formatted(rows, unit, table, done.path("version").asLong());
        answer(done, () -> Cells.lines(Stream.concat(Stream.of(summary), remarks(done))));
    }

    private static Stream<String> remarks(JsonNode done) {
        JsonNode skipped = done.path("skipped");
        return Stream.of(
                        skipped.valueStream().limit(MOST_LISTED).map(file -> "Left out " + file.asText()),
                        Stream.of("Left out more files, which --json lists").filter(_ -> skipped.size() > MOST_LISTED),
                        done.path("renamed")
                                .propertyStream()
                                .map(name -> "Renamed the column '%s' to '%s'"
                                        .formatted(name.getValue().asText(), name.getKey())),
                        done.path("notes").valueStream().map(JsonNode::asText))
                .flatMap(lines -> lines);
    }

    private List<Source> find(List<String> skipped) throws IOException {
        var files = new ArrayList<Source>();
        for (Path given : paths) {
            if (!Files.isRegularFile(given) && !Files.isDirectory(given)) {
                throw ErrorCode.INVALID_INPUT.error(given + " is neither a file nor a folder");
            }
            try (Stream<Path> below = Files.walk(given, FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : below.filter(Files::isRegularFile).sorted().toList()) {
                    String inside = given.relativize(file).toString();
                    Folder.checkPlain(inside);
                    if (Folder.isLeftover(inside)) {
                        skipped.add(inside);
                    } else {
                        files.add(new Source(
                                paths.size() == 1 && !inside.isEmpty() ? inside : file.toString(),
                                file,
                                Files.size(file)));
                    }
                }
            }
        }
        if (files.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("There is no file in " + paths.getFirst());
        }
        return files;
    }

    private void send(List<Source> files, OutputStream output) throws IOException {
        var buffered = new BufferedOutputStream(output);
        var tar = new TarArchiveOutputStream(buffered, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        long total = files.stream().mapToLong(Source::size).sum();
        long done = 0;
        try (var bar = new ProgressBar("import " + table)) {
            for (Source file : files) {
                var entry = new TarArchiveEntry(file.name(), true);
                entry.setSize(file.size());
                tar.putArchiveEntry(entry);
                try (InputStream bytes = Files.newInputStream(file.path())) {
                    done = bar.copy(bytes, tar, done, total);
                }
                tar.closeArchiveEntry();
            }
        }
        tar.finish();
        buffered.flush();
    }
}
