package io.monodon.arrow.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Kind;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRowsTest {
    private final ObjectMapper mapper = new ObjectMapper();

    @RegisterExtension
    final Memory memory = new Memory();

    private JsonNode write(Batch batch) throws IOException {
        var schema =
                new Schema(batch.columns().stream().map(FieldVector::getField).toList());
        var output = new ByteArrayOutputStream();
        try (BatchStream rows = Batches.stream(schema, List.of(batch));
                JsonGenerator json = mapper.createGenerator(output)) {
            json.writeStartArray();
            assertThat(JsonRows.write(rows, json)).isEqualTo(batch.rowCount());
            json.writeEndArray();
        }
        return mapper.readTree(output.toByteArray());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int64 | -9007199254740991 | -9007199254740991
            int64 | 9007199254740992 | "9007199254740992"
            uint64 | -1 | "18446744073709551615"
            date32:day | 365 | "1971-01-01"
            time64:us | 1500000 | "00:00:01.500"
            timestamp:s:UTC | 60 | "1970-01-01T00:01:00Z"
            timestamp:s:UTC | 9223372036854775807 | "9223372036854775807"
            duration:ms | 1500 | "PT1.5S"
            """)
    void countsAreWrittenWithoutLoss(String type, long count, String expected) throws IOException {
        FieldVector column = Vectors.integers(RandomData.field("a", type), 1, _ -> count, memory.allocator());
        assertThat(write(new Batch(List.of(column), 1)).at("/0/a")).hasToString(expected);
    }

    @Test
    void floatsThatJsonLacksAreStrings() throws IOException {
        float[] values = {0.1f, Float.NaN, Float.NEGATIVE_INFINITY};
        FieldVector column = Vectors.floats(RandomData.field("a", "float"), values, memory.allocator());
        assertThat(write(new Batch(List.of(column), 3)).findValues("a")).hasToString("[0.1, \"NaN\", \"-Infinity\"]");
    }

    @Test
    void everyTypeAgreesWithArrowsOwnGetters() throws IOException {
        Batch batch = RandomData.batch(RandomData.everyType(), 200, new Random(1), memory.allocator());
        var expected = new LinkedHashMap<String, List<Object>>();
        for (FieldVector column : batch.columns()) {
            Kind kind = Kind.of(column.getField());
            boolean plain = !EnumSet.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.DURATION, Kind.REAL)
                    .contains(kind);
            expected.put(
                    column.getName(),
                    IntStream.range(0, 200)
                            .mapToObj(row -> plain || column.isNull(row) ? column.getObject(row) : kind)
                            .toList());
        }
        JsonNode rows = write(batch);
        expected.forEach((name, values) ->
                IntStream.range(0, 200).forEach(row -> assertSame(rows.get(row).get(name), values.get(row))));
    }

    private static void assertSame(JsonNode written, Object value) {
        switch (value) {
            case null -> assertThat(written.isNull()).isTrue();
            case Kind kind ->
                assertThat(kind == Kind.REAL ? written.isNumber() : written.isTextual())
                        .isTrue();
            case byte[] bytes ->
                assertThat(Base64.getDecoder().decode(written.textValue())).isEqualTo(bytes);
            case Character unsigned -> assertThat(written.intValue()).isEqualTo((int) unsigned);
            case Float real -> assertThat(written.floatValue()).isEqualTo(real);
            case List<?> items -> {
                assertThat(written).hasSameSizeAs(items);
                IntStream.range(0, items.size()).forEach(i -> assertSame(written.get(i), items.get(i)));
            }
            case Map<?, ?> members -> written.forEachEntry((name, member) -> assertSame(member, members.get(name)));
            default -> assertThat(written.asText()).isEqualTo(value.toString());
        }
    }
}
