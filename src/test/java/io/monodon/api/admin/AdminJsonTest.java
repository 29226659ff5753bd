package io.monodon.api.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminJsonTest {
    private final ObjectMapper json = new ObjectMapper();

    record Sample(Name tableId, List<Kind> kinds, @Nullable String note, boolean dryRun) {}

    AdminJsonTest() {
        new AdminJson().customize(json);
    }

    @Test
    void readsWhatItWrites() throws Exception {
        var sample = new Sample(Name.of("a.b", "c"), List.of(Kind.LANCE_TABLE), null, true);
        String text = "{\"table_id\":\"`a.b`.c\",\"kinds\":[\"lance_table\"],\"dry_run\":true}";

        assertThat(json.writeValueAsString(sample)).isEqualTo(text);
        assertThat(json.readValue(text, Sample.class)).isEqualTo(sample);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'kinds':[]}",
                "{'table_id':null,'kinds':[]}",
                "{'table_id':'a','kinds':[null]}",
                "{'table_id':'a','kinds':[],'dryRun':true}",
                "{'table_id':'a.','kinds':[]}"
            })
    void refusesMissingAndUnknownFields(String text) {
        assertThatThrownBy(() -> json.readValue(text.replace('\'', '"'), Sample.class))
                .isInstanceOf(JsonMappingException.class);
    }

    @Test
    void everyNameHasAnId() {
        var random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            var name = new Name(Stream.generate(() -> random.ints(1 + random.nextInt(4), 0, 5)
                            .mapToObj(at -> "a.`$\n".substring(at, at + 1))
                            .collect(Collectors.joining()))
                    .limit(random.nextInt(4))
                    .toList());
            assertThat(Name.fromString(name.id())).isEqualTo(name);
        }
    }
}
