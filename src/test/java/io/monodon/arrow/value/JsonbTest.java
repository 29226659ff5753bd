package io.monodon.arrow.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonbTest {
    @Test
    void theBytesAreUpstreams() {
        assertThat(HexFormat.of().formatHex(JsonbEncoder.encode("[1, -2, {\"k\": \"é\\n\"}]")))
                .isEqualTo("80000003200000022000000250000010500140fe4000000110000001100000036bc3a90a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "\"\"",
                "[]",
                "{}",
                "[0,255,256,-128,-129,65536,18446744073709551615,-9223372036854775808]",
                "{\"a\":{\"b\":[true,false,null]},\"c\":[2.0,1e+30,-1.5e-7,0.001]}"
            })
    void textSurvivesTheRoundTrip(String text) {
        assertThat(Jsonb.of(JsonbEncoder.encode(text)).toString()).isEqualTo(text);
    }

    @Test
    void badTextAndDamagedBytesAreRefused() {
        for (String text : List.of("{", "1 2", "[".repeat(1000) + "]".repeat(1000))) {
            assertThatThrownBy(() -> JsonbEncoder.encode(text)).hasMessageContaining("not JSON");
        }
        byte[] whole = JsonbEncoder.encode("{\"a\": [1, \"text\"], \"b\": 2.5}");
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Jsonb.of(cut).toString()).hasMessage("damaged binary JSON");
        }
    }
}
