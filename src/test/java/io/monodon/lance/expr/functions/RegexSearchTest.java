package io.monodon.lance.expr.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.value.ValueWriter;
import io.monodon.arrow.value.Values;
import io.monodon.base.Cancellation;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.testing.Memory;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RegexSearchTest {
    private static final List<String> PARTS = List.of(
            "a",
            "b",
            "K",
            "é",
            "鯨",
            "🐋",
            ".",
            "^",
            "$",
            "[a-b]",
            "[^a]",
            "[]a]",
            "[\\]b]",
            "\\d",
            "\\W",
            "\\s",
            "\\.",
            "\\p{Lu}",
            "",
            "\\b",
            "]",
            "{",
            "[[:alpha:]]",
            "(?i)");
    private static final List<String> REPEATS =
            List.of("", "", "", "*", "+", "?", "*?", "{2}", "{0}", "{1,}", "{0,2}", "{02}");
    private static final List<String> LETTERS =
            List.of("a", "a", "b", "A", "k", "É", "é", "鯨", "🐋", "\n", " ", "1", ".", "]", "٣", "\u212A", "\u2003");

    @RegisterExtension
    final Memory memory = new Memory();

    private final Random random = new Random(6);

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String pattern(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(5)) {
            case 0 -> pick(PARTS) + pick(REPEATS);
            case 1 -> pattern(depth - 1) + "|" + pattern(depth - 1);
            case 2 -> pick(List.of("(", "(?:")) + pattern(depth - 1) + ")" + pick(REPEATS);
            default -> pattern(depth - 1) + pattern(depth - 1);
        };
    }

    private String text(List<String> letters, int length) {
        return Stream.generate(() -> pick(letters)).limit(length).collect(Collectors.joining());
    }

    private static void assertAnswersAsRe2(RegexSearch automaton, String pattern, String flags, List<String> texts) {
        var re2 = Regexes.compile(pattern, flags);

        var input = new Input(1, _ -> null, Cancellation.withoutDeadline());
        for (String text : texts) {
            byte[] bytes = text.getBytes(UTF_8);
            var row = new Values.Bytes(bytes, new int[1], new int[] {bytes.length}, true, new BitSet());
            assertThat(automaton.match(row, input).at(0))
                    .as("%s with '%s' in '%s'", pattern, flags, text)
                    .isEqualTo(re2.matcher(text).find());
        }
    }

    @Test
    void randomPatternsMatchAsInRe2() {
        int compared = 0;
        for (int i = 0; i < 6_000; i++) {
            String pattern = pattern(i % 5);
            String flags = pick(List.of("", "", "i", "s", "m"));
            try {
                Regexes.compile(pattern, flags);
            } catch (IllegalArgumentException _) {
                continue;
            }
            RegexSearch search = RegexSearch.of(pattern, flags).orElse(null);
            if (search != null) {
                compared++;
                assertAnswersAsRe2(
                        search,
                        pattern,
                        flags,
                        IntStream.range(0, 30)
                                .mapToObj(n -> text(LETTERS, n % 7))
                                .toList());
            }
        }
        assertThat(compared).isGreaterThan(2_000);
    }

    @Test
    void aPatternWithMoreStatesThanFitStillMatches() {
        String pattern = "a[ab]{18}$";
        List<String> texts =
                Stream.generate(() -> text(List.of("a", "b"), 60)).limit(500).toList();
        assertThat(RegexSearch.of(pattern, "")).isEmpty();
        Field column = Field.nullable("text", ArrowType.Utf8.INSTANCE);
        Expr filter = Sql.filter("regexp_like(text, '" + pattern + "')", new Schema(List.of(column)));
        try (FieldVector vector = ValueWriter.vector(column, List.copyOf(texts), memory.allocator())) {
            BitSet found = new Input(texts.size(), _ -> vector, Cancellation.withoutDeadline()).matches(filter);
            assertThat(found.stream().mapToObj(texts::get))
                    .isNotEmpty()
                    .containsExactlyElementsOf(texts.stream()
                            .filter(text -> text.charAt(41) == 'a')
                            .toList());
        }
    }

    @Test
    void everyMatchOfAPatternHoldsItsRequiredLiteral() {
        var random = new Random(10);
        String[] pieces = "a b ab a b 🐳 . * + ? {2} {0,1} [ab] [^a] [^]a] \\w \\. \\\\ ^ $ | (a) \\x61".split(" ");
        String[] letters = "a b . 🐳 \\ ]".split(" ");
        BiFunction<String[], Integer, String> some =
                (options, most) -> random.ints(1 + random.nextInt(most), 0, options.length)
                        .mapToObj(i -> options[i])
                        .collect(Collectors.joining());
        int checked = 0;
        for (int round = 0; round < 5_000; round++) {
            String pattern = some.apply(pieces, 5);
            String literal = Regexes.requiredLiteral(pattern);
            try {
                var compiled = Regexes.compile(pattern, "");
                for (int i = 0; i < 30 && !literal.isEmpty(); i++) {
                    String text = some.apply(letters, 6);
                    if (compiled.matcher(text).find()) {
                        assertThat(text).as(pattern).contains(literal);
                        checked++;
                    }
                }
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining("not valid");
            }
        }
        assertThat(checked).isGreaterThan(1_000);
    }
}
