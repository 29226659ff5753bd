package io.monodon.lance.expr.functions;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.model.Name;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ChunkFunctionTest {
    @Test
    void prefersTheStrongestBreak() {
        assertThat(ChunkFunction.cut("One two three.\n\nFour and five. Six seven eight nine ten", 20, 0))
                .containsExactly("One two three.", "Four and five.", "Six seven eight", "nine ten");
        assertThat(ChunkFunction.cut("aa bb cc dd ee ff", 9, 3)).containsExactly("aa bb cc", "cc dd ee", "ee ff");
        assertThat(ChunkFunction.cut(" \n ", 5, 0)).isEmpty();
    }

    @Test
    void keepsEveryCharacterWithinTheSize() {
        var random = new Random(1);
        List<String> symbols = List.of("a", "b", "word", " ", " ", ". ", "\n", "\n\n", "😀", "。", "     ");
        for (int round = 0; round < 5000; round++) {
            String text = random.ints(random.nextInt(60), 0, symbols.size())
                    .mapToObj(symbols::get)
                    .collect(Collectors.joining());
            int size = 1 + random.nextInt(20);
            assertThat(String.join("", ChunkFunction.cut(text, size, 0)).replaceAll("\\s", ""))
                    .isEqualTo(text.replaceAll("\\s", ""));
            assertThat(ChunkFunction.cut(text, size, random.nextInt(size / 2 + 1)))
                    .allSatisfy(piece -> {
                        assertThat(piece.codePointCount(0, piece.length())).isBetween(1, size);
                        assertThat(text).contains(piece);
                        assertThat(Name.isStorable(piece)).isTrue();
                    });
        }
    }
}
