package io.monodon.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.transfer.FileFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Makes or fills a Lance table from Parquet, Arrow or JSON Lines files, or from any files as blobs.",
            "All of it commits, or nothing."
        })
public final class ImportCommand extends TableCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATH",
            description = "Files or folders. In a folder, hidden files are left out.")
    private List<Path> paths;

    @Option(
            names = "--mode",
            defaultValue = "create",
            description = "create, append or overwrite. Default: ${DEFAULT-VALUE}")
    private String mode;

    @Option(
            names = "--format",
            description = "parquet, arrow, jsonl, or files for blobs. Unless given, the files' names decide.")
    private @Nullable String format;

    @Option(
            names = "--vector",
            paramLabel = "COLUMN",
            description =
                    "A column of lists of numbers to store as vectors, besides those with 'vector' or 'embedding' in their name.")
    private List<String> vectors = List.of();

    /// @param name as it is sent: a file's path as it was given, or its path below the folder that was
    private record Source(String name, Path path, long size) {}

    @Override
    void run(Client api) throws IOException {
        List<Source> files = find();
        String kind = format == null ? guessFormat(files) : format;
        boolean blobs = kind.equalsIgnoreCase("files");
        // Spark and others leave markers such as _SUCCESS among a table's files.
        List<Source> sent =
                blobs ? files : files.stream().filter(file -> !isMarker(file)).toList();
        String route = "/api/v1/tables/%s/import?mode=%s%s%s"
                .formatted(
                        Routes.escape(table),
                        Routes.escape(mode),
                        kind.isEmpty() ? "" : "&format=" + Routes.escape(kind),
                        vectors.stream()
                                .map(column -> "&vector=" + Routes.escape(column))
                                .collect(Collectors.joining()));
        JsonNode done = api.upload(route, output -> send(sent, output));
        long rows = done.path("rows").asLong();
        String unit = (blobs ? "file" : "row") + (rows == 1 ? "" : "s");
        long version = done.path("version").asLong();
        answer(done, () -> "Imported %,d %s into %s, as version %d".formatted(rows, unit, table, version));
    }

    private List<Source> find() throws IOException {
        var files = new ArrayList<Source>();
        for (Path given : paths) {
            if (!Files.isRegularFile(given) && !Files.isDirectory(given)) {
                throw ErrorCode.INVALID_INPUT.error(given + " is neither a file nor a folder");
            }
            try (Stream<Path> below = Files.walk(given, FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : below.filter(Files::isRegularFile).sorted().toList()) {
                    String inside = given.relativize(file).toString();
                    if (!("/" + inside).contains("/.")) {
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

    private boolean isMarker(Source file) {
        return !paths.contains(file.path())
                && file.path().getFileName().toString().startsWith("_")
                && FileFormat.ofInput(file.name()).isEmpty();
    }

    /// `files` for a folder without files of rows, and otherwise empty, which leaves it to each file's name.
    private String guessFormat(List<Source> files) {
        boolean hasRows =
                files.stream().anyMatch(file -> FileFormat.ofInput(file.name()).isPresent());
        return paths.stream().allMatch(Files::isDirectory) && !hasRows ? "files" : "";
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
