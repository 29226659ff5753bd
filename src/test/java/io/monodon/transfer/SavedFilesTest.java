package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.base.MonodonException;
import io.monodon.testing.Memory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Files as other programs save them. The samples beside this class were written by PyArrow 23, pandas 3 and DuckDB
/// 1.5.
class SavedFilesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private static byte[] sample(String name) throws IOException {
        try (InputStream bytes = SavedFilesTest.class.getResourceAsStream(name)) {
            return bytes.readAllBytes();
        }
    }

    /// The columns' types, and then the rows as JSON Lines.
    private List<String> read(Schema known, Map<String, byte[]> uploads) throws IOException {
        try (var files = new RowFiles(ImportOptions.NONE, memory.execution());
                BatchStream rows =
                        files.read(new Archive(new ByteArrayInputStream(Importing.tar(uploads)), null), known)) {
            var text = new ByteArrayOutputStream();
            RowOutput.write(rows, FileFormat.JSONL, text);
            String types =
                    rows.schema().getFields().stream().map(Fields::describe).collect(Collectors.joining("; "));
            return (types + "\n" + text.toString(UTF_8).replace('"', '\''))
                    .lines()
                    .toList();
        }
    }

    private List<String> read(String name, byte[] bytes) throws IOException {
        return read(null, Map.of(name, bytes));
    }

    private byte[] convert(String lines, FileFormat format) throws IOException {
        try (var files = new RowFiles(ImportOptions.NONE, memory.execution());
                BatchStream rows =
                        files.read(new Archive(new ByteArrayInputStream(lines.getBytes(UTF_8)), "a.jsonl"), null)) {
            var file = new ByteArrayOutputStream();
            RowOutput.write(rows, format, file);
            return file.toByteArray();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"brotli.parquet", "gzip.parquet", "lz4.parquet", "snappy.parquet"})
    void readsEachCodec(String name) throws IOException {
        assertThat(read(name, sample(name)))
                .containsExactly("int64; string", "{'id':1,'s':'a'}", "{'id':2,'s':null}", "{'id':3,'s':'é'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pandas.parquet      | timestamp:us:Europe/Paris; duration:s; list of 2 double | 'tz':'2020-01-01T00:00:00+01:00','td':'PT1S','embedding':[1.0,2.0]
            pandas.feather      | timestamp:us:Europe/Paris; duration:s; list of 2 double | 'tz':'2020-01-01T00:00:00+01:00','td':'PT1S','embedding':[1.0,2.0]
            multivector.parquet | list of list of 2 float                                 | [[1.0,2.0],[3.0,4.0]]
            decimal32.parquet   | decimal:128:5:2                                         | '-1.25'
            int96.parquet       | timestamp:us:UTC                                        | '2020-01-02T03:04:05.000678Z'
            duckdb.parquet      | time64:us; struct; map; binary                          | 's':{'a':[1]},'m':[{'key':'k','value':1}]
            """)
    void keepsTypes(String name, String types, String values) throws IOException {
        List<String> lines = read(name, sample(name));

        assertThat(lines.getFirst()).contains(types);
        assertThat(lines.get(1)).contains(values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vector_ids | [16777217,123456789]     | list of int64
            vector_ids | [1,2]                    | list of int64
            vector     | [16777217,1]             | list of int64
            vector     | [1,2]                    | list of 2 float
            embedding  | [0.1,-0.0069292835]      | list of 2 float
            embedding  | [0.1234567890123,1.5]    | list of 2 double
            vector_map | [1.6777217E7,1.0E-300]   | list of 2 double
            """)
    void guessingAVectorChangesNoValue(String name, String values, String type) throws IOException {
        List<String> lines =
                read("a.jsonl", "{\"%s\": %s}".formatted(name, values).getBytes(UTF_8));

        assertThat(lines.getFirst()).isEqualTo(type);
        assertThat(lines.get(1).replace(".0,", ",").replace(".0]", "]")).isEqualTo("{'%s':%s}", name, values);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARROW", "JSONL"})
    void refusesAWholeNumberThatAFloatWouldChange(FileFormat format) throws IOException {
        byte[] file = convert("{\"v\": [1, 16777217]}", format);
        Field vector = VectorColumns.vector(Field.nullable("v", ArrowType.List.INSTANCE), 2);

        assertThatThrownBy(() -> read(new Schema(List.of(vector)), Map.of("a." + format, file)))
                .hasMessageContaining("16777217");
    }

    @Test
    void appendsTimesOfAnotherZone() throws IOException {
        var utc = new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
        Schema table;
        try (var files = new RowFiles(ImportOptions.NONE, memory.execution());
                BatchStream rows = files.read(
                        new Archive(new ByteArrayInputStream(sample("pandas.parquet")), "a.parquet"), null)) {
            table = Fields.rewrite(
                    rows.schema(), field -> field.getName().equals("tz") ? Fields.withType(field, utc) : field);
        }

        assertThat(read(table, Map.of("a.parquet", sample("pandas.parquet"))).get(1))
                .contains("'tz':'2019-12-31T23:00:00Z'");
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ARROW", "JSONL"})
    void takesColumnsFromTheNamesOfFolders(FileFormat format) throws IOException {
        byte[] file = convert("{\"id\": 1}", format);
        Map<String, byte[]> files = Map.of(
                "id=9/n=-5/day=2027-01-02/zip=01234/s=a%2Fb+c 5%/0." + format, file,
                "id=9/n=__HIVE_DEFAULT_PARTITION__/day=2027-01-03/zip=5/s=/a=b." + format, file);

        assertThat(read(null, files))
                .containsExactly(
                        "int64; int64; date32:day; string; string",
                        "{'id':1,'n':-5,'day':'2027-01-02','zip':'01234','s':'a/b+c 5%'}",
                        "{'id':1,'n':null,'day':'2027-01-03','zip':'5','s':''}");
        var table = new Schema(List.of(
                Field.nullable("ok", ArrowType.Bool.INSTANCE), Field.nullable("id", new ArrowType.Int(32, true))));
        assertThat(read(table, Map.of("ok=true/0." + format, file))).endsWith("{'ok':true,'id':1}");
        assertThatThrownBy(() -> read(table, Map.of("n=1/0." + format, file)))
                .hasMessageStartingWith("n=1/0.")
                .hasMessageContaining("no column 'n'");
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ARROW"})
    void namesTheRowOfAVectorOfAnotherLength(FileFormat format) throws IOException {
        byte[] file = convert("{\"v\": [1.5, 2]}\n".repeat(9000) + "{}\n{\"v\": [1]}", format);
        Field vector = VectorColumns.vector(Field.nullable("v", ArrowType.List.INSTANCE), 2);

        assertThatThrownBy(() -> read(new Schema(List.of(vector)), Map.of("a." + format, file)))
                .hasMessage("a.%s, row 9002: 'v' holds vectors of 2 numbers, but this one has 1", format);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pandas.parquet", "pandas.feather"})
    void refusesHalfAFile(String name) throws IOException {
        byte[] whole = sample(name);

        assertThatThrownBy(() -> read(name, Arrays.copyOf(whole, whole.length / 2)))
                .isInstanceOf(MonodonException.class)
                .hasMessageStartingWith(name);
    }

    @Test
    void readsJsonLinesInGzipButNotPartOfThem() throws IOException {
        var file = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(file)) {
            gzip.write("{\"a\": 1}\n".getBytes(UTF_8));
        }

        assertThat(read("a.jsonl.gz", file.toByteArray())).containsExactly("int64", "{'a':1}");
        assertThatThrownBy(() -> read("a.jsonl.gz", Arrays.copyOf(file.toByteArray(), file.size() - 4)))
                .hasMessageStartingWith("a.jsonl.gz");
    }

    @Test
    void refusesPandasColumnsThatWouldBecomeOneRow() {
        assertThatThrownBy(() -> read("a.json", "{\"a\":{\"0\":1,\"1\":2},\"b\":{\"0\":3,\"1\":4}}".getBytes(UTF_8)))
                .hasMessageContaining("orient='records'");
    }
}
