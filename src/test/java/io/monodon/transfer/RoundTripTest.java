package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.transfer.csv.CsvOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Rows that are exported and then imported to a table of the same columns come back the same.
class RoundTripTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private BatchStream read(byte[] file, String name, Schema known, RowFiles files) throws IOException {
        return files.read(new Archive(new ByteArrayInputStream(file), name), known);
    }

    private List<List<Object>> rows(String name, String text, String... vectors) throws IOException {
        try (var files = new RowFiles(
                new ImportOptions(
                        null, new VectorColumns(Set.of(vectors)), Map.of(), Map.of(), Set.of(), CsvOptions.NONE),
                memory.execution())) {
            return RandomData.rows(read(text.getBytes(UTF_8), name, null, files));
        }
    }

    private String columns(String text) throws IOException {
        try (var files = new RowFiles(ImportOptions.NONE, memory.execution());
                BatchStream rows = read(text.getBytes(UTF_8), "a.jsonl", null, files)) {
            return rows.schema().getFields().stream().map(Fields::describe).collect(Collectors.joining("; "));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ARROW", "JSONL", "CSV"})
    void keepsEveryType(FileFormat format) {
        var wrong = new ArrayList<String>();
        for (Field field : RandomData.everyType().getFields()) {
            // In CSV, a row of nothing but nulls is an empty row.
            var schema = new Schema(List.of(field, Fields.withNullability(RandomData.field("n", "int32"), false)));
            Supplier<BatchStream> made = () ->
                    Batches.stream(schema, List.of(RandomData.batch(schema, 200, new Random(3), memory.allocator())));
            try (var files = new RowFiles(ImportOptions.NONE, memory.execution());
                    BatchStream rows = made.get()) {
                var file = new ByteArrayOutputStream();
                RowOutput.write(rows, format, file);
                if (!RandomData.rows(read(file.toByteArray(), "a." + format, schema, files))
                        .equals(RandomData.rows(made.get()))) {
                    wrong.add(field + " differs");
                }
            } catch (IOException | RuntimeException e) {
                wrong.add(field + " " + e);
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void takesTypesFromAllRecords() throws IOException {
        assertThat(columns("""
                {"a": 1, "b": null, "c": [], "embedding": [1, 2], "e": {"x": true}}
                {"a": 2.5, "c": [3], "embedding": null, "e": {"y": "z"}, "f": NaN}""")).isEqualTo("double; string; list of int64; list of 2 float; struct; double");
    }

    @Test
    void readsJsonAsPeopleSaveIt() throws IOException {
        List<List<Object>> clean = rows("a.jsonl", "{\"a\": \"é\"}\n{\"a\": \"b\"}\n");
        assertThat(clean).hasSize(2);
        for (String text : List.of(
                "\ufeff{\"a\": \"é\"}\r\n\r\n{\"a\": \"b\"}", "[\n {\n \"a\": \"é\"\n },\n {\"a\": \"b\"}\n]")) {
            assertThat(rows("A.JSON", text)).isEqualTo(clean);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a": "x"} | 'a' is "x", but earlier it was of the type number
            {"a": 1, "a": 2} | Duplicate field 'a'
            {"a": 1,} | Unexpected character
            {"a": 1000000000000000000000000000000000000000} | 'a' is of type decimal
            {"vector": [1, 2, 3]} | 'vector' is of type
            7 | must be a JSON object
            """)
    void namesTheFileAndLineOfABadRecord(String record, String cause) {
        assertThatThrownBy(() -> rows("in.jsonl", "{\"a\": 1, \"vector\": [1, 2]}\n\n" + record + "\n{}"))
                .hasMessageStartingWith("in.jsonl, line 3: ")
                .hasMessageContaining(cause);
    }

    @Test
    void namesAFileThatIsNotWhatItsNameSays() {
        assertThatThrownBy(() -> rows("in.parquet", "a,b\n1,2\n3,4\n5,6\n"))
                .hasMessageStartingWith("in.parquet cannot be read as Parquet");
        assertThatThrownBy(() -> rows("in.xlsx", "a,b")).hasMessageContaining("in.xlsx does not end in");
        assertThatThrownBy(() -> rows("in.jsonl", "{\"a\": 1}", "b")).hasMessageContaining("no column 'b'");
    }
}
