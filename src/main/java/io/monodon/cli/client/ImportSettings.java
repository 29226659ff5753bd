package io.monodon.cli.client;

import io.monodon.client.Routes;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of `import` that say how files become columns.
final class ImportSettings {
    @Option(
            names = "--vector",
            paramLabel = "COLUMN",
            description =
                    "A column of lists of numbers to store as vectors, besides those with 'vector' or 'embedding' in their name.")
    private List<String> vectors = List.of();

    @Option(names = "--rename", paramLabel = "OLD=NEW", description = "Gives a column another name.")
    private List<String> renames = List.of();

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "Gives a column a type, such as string, int, double or date.")
    private List<String> types = List.of();

    @Option(names = "--exclude", paramLabel = "COLUMN", description = "Leaves a column out.")
    private List<String> excluded = List.of();

    @Option(names = "--separator", paramLabel = "CHARACTER", description = "CSV: one character, or tab.")
    private @Nullable String separator;

    @Option(
            names = "--header",
            paramLabel = "LINE",
            description = "CSV: the number of the line with the names, or 0 for none.")
    private @Nullable Integer header;

    @Option(names = "--encoding", paramLabel = "NAME", description = "CSV: such as windows-1252. Default: UTF-8")
    private @Nullable String encoding;

    @Option(names = "--decimal", paramLabel = "SIGN", description = "CSV: point or comma.")
    private @Nullable String decimal;

    @Option(names = "--dates", paramLabel = "ORDER", description = "CSV: day-first or month-first.")
    private @Nullable String dates;

    @Option(names = "--null", paramLabel = "TEXT", description = "CSV: a text that stands for null, such as NA.")
    private List<String> nulls = List.of();

    /// Parameters of the route, each after an ampersand.
    String toQuery() {
        return Map.<String, Stream<?>>of(
                        "vector", vectors.stream(),
                        "rename", renames.stream(),
                        "type", types.stream(),
                        "exclude", excluded.stream(),
                        "separator", Stream.ofNullable(separator),
                        "header", Stream.ofNullable(header),
                        "encoding", Stream.ofNullable(encoding),
                        "decimal", Stream.ofNullable(decimal),
                        "dates", Stream.ofNullable(dates),
                        "null", nulls.stream())
                .entrySet()
                .stream()
                .flatMap(option -> option.getValue().map(value -> "&" + option.getKey() + "=" + Routes.escape(value)))
                .collect(Collectors.joining());
    }
}
