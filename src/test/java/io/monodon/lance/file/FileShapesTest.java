package io.monodon.lance.file;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.base.MonodonException;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.SameRows;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Fields and values that take a path of their own through the writer or the reader.
class FileShapesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private TestFiles files;

    @BeforeEach
    void createFiles() {
        files = new TestFiles(folder, memory.allocator());
    }

    private FileReader write(Batch batch, FileVersion version) {
        return files.open(files.write(Columns.schemaOf(batch), version, List.of(batch)));
    }

    private void assertComesBack(FieldVector column, FileVersion version) {
        try (Batch batch = Columns.batch(column);
                FileReader file = write(batch, version)) {
            List<List<Object>> expected = RandomData.rows(batch);
            for (RowRanges rows :
                    List.of(RowRanges.of(0, batch.rowCount()), TestFiles.someRows(batch.rowCount(), new Random(3)))) {
                SameRows.check(files.rows(file, rows), TestFiles.pick(expected, rows), Columns.schemaOf(batch), "rows");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void listsThatAreNearlyAllEmpty(FileVersion version) {
        assertComesBack(Columns.lists("l", 300_000, row -> row % 100_000 == 5 ? 3 : 0, memory.allocator()), version);
    }

    @ParameterizedTest
    @EnumSource
    void moreDistinctValuesThanTheIndexCanTellApart(FileVersion version) {
        Field field = RandomData.field("d", "dict:string:int8:false");
        assertComesBack(Columns.strings(field, 1000, row -> "value " + row, memory.allocator()), version);
    }

    @ParameterizedTest
    @EnumSource
    void oneHugeStringAmongShortOnes(FileVersion version) {
        Field field = RandomData.field("s", "string");
        assertComesBack(
                Columns.strings(field, 3000, row -> ("é" + row).repeat(row == 9 ? 400_000 : 1), memory.allocator()),
                version);
    }

    @ParameterizedTest
    @EnumSource
    void aPackedStructGivesAnyOfItsChildren(FileVersion version) {
        Field field = LogicalTypes.toArrow(
                "p",
                "struct",
                true,
                Map.of("lance-encoding:packed", "true"),
                List.of(RandomData.field("x", "int8"), RandomData.field("y", "int64")));
        FieldVector packed = Columns.of(field, memory.allocator(), values -> {
            for (var child : values.as(StructValues.class).children()) {
                child.as(FixedValues.class).append(child.plainWidth());
                child.fillValidity();
            }
        });
        try (Batch batch = Columns.batch(packed);
                FileReader file = write(batch, version)) {
            LanceField whole = file.schema().fields().getFirst();
            assertThat(first(file.column(whole.withChildren(whole.children().subList(1, 2))), 1))
                    .containsExactly(Map.of("y", 8L));
        }
    }

    /// Each file has its own idea of which structs are null. The third child is in neither.
    @Test
    void theChildrenOfAStructMayLieInDifferentFiles() {
        List<Field> children = Stream.of("a", "b", "c")
                .map(name -> RandomData.field(name, "int32"))
                .toList();
        LanceField field = LanceSchema.of(
                        new Schema(List.of(RandomData.field("s", "struct", children.toArray(Field[]::new)))))
                .fields()
                .getFirst();
        try (FileReader a = structFile(children.get(0), 1, null, null);
                FileReader b = structFile(children.get(1), 2, 3, null)) {
            Map<Integer, FileColumn> columns = Map.of(1, new FileColumn(a, 0), 2, new FileColumn(b, 0));
            assertThat(first(new ColumnReader(field, columns::get), 3))
                    .containsExactly(Map.of("a", 1, "b", 2), Map.of("b", 3), null);
            assertThat(first(new ColumnReader(field, _ -> null), 2)).containsExactly(null, null);
        }
    }

    private FileReader structFile(Field child, Integer... numbers) {
        FieldVector structs = Columns.of(RandomData.field("s", "struct", child), memory.allocator(), values -> {
            FixedValues leaf =
                    values.as(StructValues.class).children().getFirst().as(FixedValues.class);
            for (Integer number : numbers) {
                values.validity().append(number != null);
                leaf.append(number == null ? 0 : number);
            }
            leaf.fillValidity();
        });
        try (Batch batch = Columns.batch(structs)) {
            return write(batch, FileVersion.V2_2);
        }
    }

    private List<Object> first(ColumnReader column, int rows) {
        try (Batch batch = Columns.batch(column.read(RowRanges.of(0, rows), memory.allocator()))) {
            return RandomData.rows(batch).stream().map(List::getFirst).toList();
        }
    }

    @Test
    void globalBuffersAndMetadataComeBack() {
        var schema = new Schema(List.of(RandomData.field("n", "int8")), Map.of("made", "early"));
        try (var writer = new FileWriter(
                new LocalStore(folder), "f", LanceSchema.of(schema), FileVersion.V2_2, memory.allocator())) {
            assertThat(writer.addGlobalBuffer(MemorySegment.ofArray(new byte[] {4, 5})))
                    .isEqualTo(1);
            writer.putMetadata("added", "late");
            writer.finish();
        }
        try (FileReader file = files.open("f")) {
            assertThat(file.globalBufferCount()).isEqualTo(2);
            assertThat(file.globalBuffer(1).toArray(JAVA_BYTE)).containsExactly(4, 5);
            assertThat(file.schema().metadata()).isEqualTo(Map.of("made", "early", "added", "late"));
        }
    }

    @Test
    void whatCannotBeStoredIsRefusedAndLeavesNoFile() {
        Field struct = RandomData.field("s", "struct", RandomData.field("a", "int8"));
        assertRefused(struct, FileVersion.V2_0, "column 's': it has a null struct, which needs file version 2.1");
        assertRefused(Fields.withNullability(struct, false), FileVersion.V2_2, "Column 's' is not nullable");
        assertRefused(
                RandomData.everyType().findField("map"), FileVersion.V2_1, "is a map, which needs file version 2.2");
        assertRefused(
                RandomData.field("v", "fixed_size_list:string:2"), FileVersion.V2_2, "items that have no fixed size");
        assertRefused(
                RandomData.field("d", "dict:date32:day:int8:false"), FileVersion.V2_2, "is a dictionary of other");
        assertThat(folder).isEmptyDirectory();
    }

    private void assertRefused(Field field, FileVersion version, String message) {
        try (Batch nulls = Columns.batch(Vectors.nulls(field, 2, memory.allocator()))) {
            assertThatThrownBy(() -> files.write(new Schema(List.of(field)), version, List.of(nulls)))
                    .isInstanceOf(MonodonException.class)
                    .hasMessageContaining(message);
        }
    }

    @Test
    void onlyTheStableVersionsAreKnown() {
        assertThat(FileVersion.parse("stable")).isEqualTo(FileVersion.V2_2);
        assertThat(FileVersion.of(0, 3)).isEqualTo(FileVersion.V2_0);
        assertThatThrownBy(() -> FileVersion.of(0, 2)).hasMessageContaining("0.1 (legacy) is not supported");
        assertThatThrownBy(() -> FileVersion.parse("2.3")).hasMessageContaining("2.3 is not supported");
    }
}
