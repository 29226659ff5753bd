package io.monodon.lance.expr.functions;

import static io.monodon.arrow.value.Types.BIGINT;
import static io.monodon.arrow.value.Types.TEXT;
import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.monodon.arrow.value.Conversions;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Kernel;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The `regexp_` functions.
final class RegexFunctions {
    private static final java.util.regex.Pattern GROUP =
            java.util.regex.Pattern.compile("[\\\\$](\\d{1,3})|\\$\\{(\\w{1,60})}|\\$\\$");

    private static final List<Field> THREE = List.of(TEXT, TEXT, TEXT);
    private static final List<Field> FOUR = List.of(TEXT, TEXT, TEXT, TEXT);
    private static final Expr NO_FLAGS = new Expr.Constant("", TEXT);

    private RegexFunctions() {}

    static void define(Functions table) {
        table.define("regexp_like", 2, 3, RegexFunctions::like);
        table.define(
                "regexp_match",
                2,
                3,
                given -> bind("regexp_match", given, THREE, Types.list(TEXT), RegexFunctions::groups));
        table.define(
                "regexp_replace", 3, 4, given -> bind("regexp_replace", given, FOUR, TEXT, RegexFunctions::replace));
        table.define("regexp_count", 2, 4, given -> {
            Expr count = bind("regexp_count", given, List.of(TEXT, TEXT, BIGINT, TEXT), BIGINT, RegexFunctions::count);
            return Functions.bind("coalesce", List.of(Functions.fold(count), new Expr.Constant(0L, BIGINT)));
        });
    }

    /// A plain search is far quicker than RE2, so it first drops the rows that lack a literal of the pattern.
    private static Expr like(List<Expr> arguments) {
        Expr match = byAutomaton(bind("regexp_like", arguments, THREE, Types.BOOLEAN, (matcher, _) -> matcher.find()));
        if (arguments.size() > 2
                || !(arguments.getFirst() instanceof Expr.Column)
                || !(arguments.getLast() instanceof Expr.Constant(String pattern, Field _))) {
            return match;
        }
        String literal = Regexes.requiredLiteral(pattern);
        Expr holds = Functions.bind("contains", List.of(arguments.getFirst(), new Expr.Constant(literal, TEXT)));
        return literal.isEmpty()
                ? match
                : literal.equals(pattern) ? holds : new Expr.Junction(true, List.of(holds, match));
    }

    /// The automaton is made at the first batch, since binding cannot be cancelled.
    private static Expr byAutomaton(Expr match) {
        List<Expr> arguments = match.arguments();
        Expr options = arguments.size() > 2 ? arguments.getLast() : NO_FLAGS;
        if (arguments.getFirst() instanceof Expr.Constant
                || !(arguments.get(1) instanceof Expr.Constant(String pattern, Field _)
                        && options instanceof Expr.Constant(String flags, Field _))) {
            return match;
        }
        var search = new AtomicReference<@Nullable Kernel>();
        Supplier<Kernel> make = () -> RegexSearch.of(pattern, flags)
                .<Kernel>map(found -> input -> found.match((Values.Bytes) input.values(arguments.getFirst()), input))
                .orElse(((Expr.Call) match).kernel());
        return new Expr.Call(
                "regexp_like",
                arguments,
                match.type(),
                input -> requireNonNull(search.updateAndGet(made -> made == null ? make.get() : made))
                        .apply(input));
    }

    /// The text and the pattern come first, and the flags last.
    private static Expr bind(
            String name,
            List<Expr> given,
            List<Field> parameters,
            Field type,
            BiFunction<Matcher, RowCalls.Row, @Nullable Object> body) {
        List<Expr> arguments = Functions.conform(given, parameters);
        int flags = parameters.size() - 1;
        Pattern fixed = fixed(arguments.get(1), flags < arguments.size() ? arguments.get(flags) : NO_FLAGS);
        return RowCalls.of(name, arguments, type, row -> {
            Pattern pattern = fixed == null ? Regexes.compile(row.text(1), row.text(flags, "")) : fixed;
            return body.apply(pattern.matcher(row.text(0)), row);
        });
    }

    private static @Nullable Pattern fixed(Expr pattern, Expr flags) {
        try {
            return pattern instanceof Expr.Constant(String text, Field _)
                            && flags instanceof Expr.Constant(String options, Field _)
                    ? Regexes.compile(text, options)
                    : null;
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error("In a regular expression, " + e.getMessage(), e);
        }
    }

    private static @Nullable Object groups(Matcher matcher, RowCalls.Row row) {
        if (!matcher.find()) {
            return null;
        }
        int[] groups = IntStream.rangeClosed(Math.min(1, matcher.groupCount()), matcher.groupCount())
                .filter(group -> matcher.start(group) >= 0)
                .toArray();
        row.checkSize(IntStream.of(groups)
                .mapToLong(group -> matcher.end(group) - matcher.start(group))
                .sum());
        return IntStream.of(groups).mapToObj(matcher::group).toList();
    }

    private static Object count(Matcher matcher, RowCalls.Row row) {
        String text = row.text(0);
        long first = row.integer(2, 1);
        Conversions.require(first >= 1);
        String rest = StringFunctions.slice(text, first - 1, Long.MAX_VALUE);
        matcher.reset(rest);
        long count = 0;
        for (int done = -1; !text.isEmpty() && matcher.find(); done = matcher.end()) {
            row.checkCancelled();
            count += counts(matcher, rest, done) ? 1 : 0;
        }
        return count;
    }

    private static Object replace(Matcher matcher, RowCalls.Row row) {
        String text = row.text(0);
        boolean all = row.text(3, "").contains("g");
        String replacement = row.text(2);
        var result = new StringBuilder();
        int done = -1;
        while ((all || done < 0) && matcher.find()) {
            row.checkCancelled();
            if (!counts(matcher, text, done)) {
                continue;
            }
            result.append(text, Math.max(done, 0), matcher.start());
            var references = GROUP.matcher(replacement);
            while (references.find()) {
                references.appendReplacement(result, "");
                result.append(group(matcher, references.group(1) == null ? references.group(2) : references.group(1)));
                row.checkSize(result.length());
            }
            row.checkSize(references.appendTail(result).length());
            done = matcher.end();
        }
        return result.append(text, Math.max(done, 0), text.length()).toString();
    }

    /// An empty match does not count straight after another match, or between the halves of a surrogate pair.
    private static boolean counts(Matcher match, String text, int previousEnd) {
        return match.end() != previousEnd
                && (match.start() == text.length() || !Character.isLowSurrogate(text.charAt(match.start())));
    }

    private static String group(Matcher matcher, @Nullable String reference) {
        if (reference == null) {
            return "$";
        }
        int number = reference.matches("\\d{1,3}")
                ? Integer.parseInt(reference)
                : matcher.pattern().namedGroups().getOrDefault(reference, Integer.MAX_VALUE);
        return number > matcher.groupCount() ? "" : Objects.requireNonNullElse(matcher.group(number), "");
    }
}
