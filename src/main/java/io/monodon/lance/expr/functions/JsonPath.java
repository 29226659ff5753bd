package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Jsonb;
import io.monodon.lance.expr.parse.SqlLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A path into a JSON value: `$`, then any of `.name`, `."name"`, `["name"]`, `[2]`, `[last]`, `[last-1]`, `.*` and
/// `[*]`.
final class JsonPath {
    private static final Pattern STEP = Pattern.compile(
            "\\G(?:(?<all>\\.\\*|\\[\\*])|(?:\\.|^)(?<name>[^.\\[\\]\"$*?\\s]+)|\\.\"(?<quoted>[^\"]*)\"|\\[[\"'](?<key>[^\"']*)[\"']]"
                    + "|\\[(?<index>\\d{1,9})]|\\[(?<last>last)(?: *- *(?<back>\\d{1,9}))?])");

    private final List<Function<Jsonb, Stream<Jsonb>>> steps = new ArrayList<>();

    /// Throws [IllegalArgumentException] for a path that it cannot read.
    JsonPath(String path) {
        String rest = path.startsWith("$") ? path.substring(1) : path;
        Matcher step = STEP.matcher(rest);
        for (int at = 0; at < rest.length(); at = step.end()) {
            if (!step.find() || steps.size() == SqlLimits.MAX_DEPTH) {
                throw new IllegalArgumentException(
                        "the JSON path '%.80s' is not valid from its character %d".formatted(path, at + 1));
            }
            steps.add(step(step));
        }
    }

    private static Function<Jsonb, Stream<Jsonb>> step(Matcher step) {
        if (step.group("all") != null) {
            Jsonb.Type container = step.group().startsWith(".") ? Jsonb.Type.OBJECT : Jsonb.Type.ARRAY;
            return value -> value.type() == container ? value.values().stream() : Stream.empty();
        }
        if (step.group("index") != null || step.group("last") != null) {
            long position = step.group("last") == null
                    ? Long.parseLong(step.group("index")) + 1
                    : -1 - Long.parseLong(Objects.requireNonNullElse(step.group("back"), "0"));
            return value -> Stream.ofNullable(item(value, position));
        }
        String name = Stream.of("name", "quoted", "key")
                .map(step::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return value -> Stream.ofNullable(value.member(name));
    }

    /// An array's item, by its position from 1.
    static @Nullable Jsonb item(Jsonb array, long position) {
        return array.type() == Jsonb.Type.ARRAY ? (Jsonb) ListFunctions.element(array.values(), position) : null;
    }

    List<Jsonb> select(Jsonb root) {
        List<Jsonb> found = List.of(root);
        for (Function<Jsonb, Stream<Jsonb>> step : steps) {
            found = found.stream().flatMap(step).toList();
        }
        return found;
    }
}
