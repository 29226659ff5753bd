package io.monodon.lance.expr.functions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class TextSearchesTest {
    @Test
    void aLongPartIsFoundWhereTheJdkFindsIt() {
        var random = new Random(19);
        for (int i = 0; i < 2000; i++) {
            String text = StringFunctions.text(random.ints(400, 0, 40).map(n -> n == 0 ? 'b' : 'a'));
            int from = random.nextInt(300);
            String part = text.substring(from, from + random.nextInt(50, 100));
            int start = random.nextInt(200);
            int end = random.nextInt(start, 401);
            assertThat(TextSearches.indexOf(text, part, start, end)).isEqualTo(text.indexOf(part, start, end));
        }
    }
}
