package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Values as they are shown to people.
final class Cells {
    private static final int WIDEST = 60;
    private static final int SHOWN_ITEMS = 3;

    private Cells() {}

    /// Text that cannot steer a terminal.
    static String plain(String text) {
        return text.replaceAll("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]", " ");
    }

    static String lines(Stream<String> lines) {
        return lines.map(Cells::plain).collect(Collectors.joining("\n"));
    }

    static String of(JsonNode value) {
        if (value.isArray() && value.size() > 2 * SHOWN_ITEMS && value.get(0).isNumber()) {
            return value.valueStream()
                    .limit(SHOWN_ITEMS)
                    .map(item -> String.format(Locale.ROOT, "%.3g", item.asDouble()))
                    .collect(Collectors.joining(", ", "[", ", … " + value.size() + " items]"));
        }
        if (value.has("blob_uri") && value.path("size").isIntegralNumber()) {
            return "blob of %,d bytes".formatted(value.path("size").asLong());
        }
        return plain(
                value.isNull() || value.isMissingNode()
                        ? ""
                        : value.isTextual() ? value.textValue() : value.toString());
    }

    /// Rows under the names of their fields, in aligned columns. With `cut`, long values are shortened.
    static String table(List<String> fields, Iterable<JsonNode> rows, boolean cut) {
        var lines = new ArrayList<List<String>>();
        lines.add(fields.stream().map(Cells::plain).toList());
        rows.forEach(row -> lines.add(fields.stream()
                .map(field -> of(row.path(field)))
                .map(text -> cut ? shortened(text) : text)
                .toList()));
        int[] widths = IntStream.range(0, fields.size())
                .map(i -> lines.stream()
                        .mapToInt(line -> length(line.get(i)))
                        .max()
                        .orElse(0))
                .toArray();
        lines.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
        return lines.stream()
                .map(line -> IntStream.range(0, widths.length)
                        .mapToObj(i -> line.get(i) + " ".repeat(widths[i] - length(line.get(i))))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    private static String shortened(String text) {
        return length(text) <= WIDEST ? text : text.substring(0, text.offsetByCodePoints(0, WIDEST - 1)) + "…";
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
