package io.monodon.lance.index.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WordNumbersTest {
    @Test
    void tellsApartWordsThatDifferInOneLetterOrInLength() {
        var expected = new HashMap<String, Integer>();
        var asked = new AtomicInteger();
        var words = new WordNumbers(word -> {
            asked.incrementAndGet();
            return expected.get(word);
        });
        var random = new Random(5);
        for (int round = 0; round < 100_000; round++) {
            var letters = new StringBuilder("a".repeat(random.nextInt(15)));
            for (int change = 0; change < 2 && !letters.isEmpty(); change++) {
                letters.setCharAt(random.nextInt(letters.length()), "\0bÿš鯨".charAt(random.nextInt(5)));
            }
            String word = letters.toString();
            int number = expected.computeIfAbsent(word, _ -> expected.size() - 2);
            assertThat(words.of("x" + word + "y", 1, word.length() + 1)).isEqualTo(number);
        }
        assertThat(asked).hasValue(expected.size());
    }
}
