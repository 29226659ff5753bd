package io.monodon.lance.schema;

import static io.monodon.testing.RandomData.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Vectors;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConformTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private List<List<Object>> conform(List<Field> table, FieldVector... columns) {
        var schema =
                new Schema(Arrays.stream(columns).map(FieldVector::getField).toList());
        BatchStream upload = Batches.stream(schema, List.of(new Batch(List.of(columns), columns[0].getValueCount())));
        return RandomData.rows(Conform.to(LanceSchema.of(new Schema(table)), upload, memory.allocator()));
    }

    private FieldVector doubles(String name, Double... values) {
        var vector = new Float8Vector(name, memory.allocator());
        for (int row = 0; row < values.length; row++) {
            if (values[row] != null) {
                vector.setSafe(row, values[row]);
            }
        }
        vector.setValueCount(values.length);
        return vector;
    }

    private FieldVector lists(String name, double[]... values) {
        ListVector vector = ListVector.empty(name, memory.allocator());
        var writer = vector.getWriter();
        for (int row = 0; row < values.length; row++) {
            if (values[row] != null) {
                writer.setPosition(row);
                writer.startList();
                Arrays.stream(values[row]).forEach(writer::writeFloat8);
                writer.endList();
            }
        }
        vector.setValueCount(values.length);
        return vector;
    }

    @Test
    void theTablesOwnTypesPassUnchanged() {
        Schema schema = RandomData.everyType();
        Batch batch = RandomData.batch(schema, 50, new Random(5), memory.allocator());
        List<List<Object>> rows = RandomData.rows(batch);
        BatchStream upload = Batches.stream(schema, List.of(batch));
        assertThat(RandomData.rows(Conform.to(LanceSchema.of(schema), upload, memory.allocator())))
                .isEqualTo(rows);
    }

    @Test
    void reordersFillsAndCasts() {
        List<Field> table =
                List.of(field("id", "int8"), field("note", "string"), field("v", "fixed_size_list:float:2"));
        assertThat(conform(table, lists("v", new double[] {1, 0.1}, null), doubles("id", -128.0, null)))
                .containsExactly(Arrays.asList((byte) -128, null, List.of(1f, 0.1f)), Arrays.asList(null, null, null));
    }

    @Test
    void textIsParsedWhereNothingIsLost() {
        BiFunction<String, String, Object> parse = (type, text) -> {
            FieldVector sent = Vectors.build(
                    field("x", "string"),
                    memory.allocator(),
                    target -> Vectors.fillBytes(target, List.of(text.getBytes(UTF_8))));
            return conform(List.of(field("x", type)), sent).getFirst().getFirst();
        };
        assertThat(parse.apply("int16", "-12")).isEqualTo((short) -12);
        assertThat(parse.apply("timestamp:s:UTC", "1970-01-01T02:00:01+02:00")).isEqualTo(1L);
        assertThatThrownBy(() -> parse.apply("int16", "twelve")).hasMessageContainingAll("'x'", "twelve");
        assertThatThrownBy(() -> parse.apply("date32:day", "2020-01-01 10:00")).hasMessageContainingAll("'x'", "10:00");
    }

    @Test
    void errorsNameTheColumn() {
        List<Field> table =
                List.of(Fields.withNullability(field("id", "int8"), false), field("v", "fixed_size_list:float:2"));
        assertThatThrownBy(() -> conform(table, doubles("id", 1.0), doubles("x", 1.0)))
                .hasMessageContaining("no column 'x'");
        assertThatThrownBy(() -> conform(table, lists("v", new double[2])))
                .hasMessageContaining("'id' is not nullable");
        assertThatThrownBy(() -> conform(table, doubles("id", 1.0, null))).hasMessageContaining("'id' is not nullable");
        assertThatThrownBy(() -> conform(table, doubles("id", 1.5))).hasMessageContainingAll("'id'", "1.5");
        assertThatThrownBy(() -> conform(table, doubles("id", 128.0))).hasMessageContainingAll("'id'", "128");
        assertThatThrownBy(() -> conform(table, doubles("id", 1.0), doubles("v", 1.0)))
                .hasMessageContainingAll("'v'", "cast");
        assertThatThrownBy(() -> conform(table, doubles("id", 1.0), lists("v", new double[3])))
                .hasMessageContainingAll("'v'", "length 2", "length 3");
        assertThatThrownBy(() -> conform(table, doubles("id", 1.0), lists("v", new double[] {0, 1e39})))
                .hasMessageContainingAll("'v'", "1.0E39");
    }
}
