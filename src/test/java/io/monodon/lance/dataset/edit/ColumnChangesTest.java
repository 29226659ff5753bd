package io.monodon.lance.dataset.edit;

import static io.monodon.testing.RandomData.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.AlterColumns.Alteration;
import io.monodon.lance.query.Query;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomSql;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Shorthands;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnChangesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void changesAgreeWithUpstreamAndUpstreamCanWriteAfterThem(boolean stableRowIds) {
        Execution execution = memory.execution();
        try (var ours = SampleTable.create(folder.resolve("ours"), stableRowIds, execution);
                var theirs = SampleTable.create(folder.resolve("theirs"), stableRowIds, execution)) {
            Dataset dataset = ours.dataset();
            List<Object> rowIds = ours.column("_rowid", SampleTable.byId());
            Consumer<String> agree = script -> {
                theirs.upstream("await table." + script);
                assertThat(dataset.latest().schema().toArrow().getFields())
                        .as(script)
                        .isEqualTo(theirs.dataset().latest().schema().toArrow().getFields());
                assertThat(ours.rows(SampleTable.byId()))
                        .as(script)
                        .isEqualTo(theirs.upstreamRows())
                        .isEqualTo(ours.upstreamRows());
            };
            // The deleted row 3 would divide by zero.
            AddColumns.computed(
                    dataset,
                    List.of(Map.entry("ratio", "100 / (id - 3)"), Map.entry("label", "coalesce(entityName, 'none')")),
                    execution);
            agree.accept(
                    "addColumns([{name: 'ratio', valueSql: '100 / (id - 3)'}, {name: 'label', valueSql: \"coalesce(entityName, 'none')\"}])");

            long files = ours.dataFileCount();
            AddColumns.computed(dataset, List.of(Map.entry("later", "CAST(NULL AS double)")), execution);
            agree.accept("addColumns([{name: 'later', valueSql: 'CAST(NULL AS double)'}])");
            DropColumns.run(dataset, List.of("tags", "point.x"), execution);
            agree.accept("dropColumns(['tags', 'point.x'])");
            AlterColumns.run(
                    dataset,
                    List.of(new Alteration("note", "remark", null, null), new Alteration("label", null, true, null)),
                    execution);
            agree.accept("alterColumns([{path: 'note', rename: 'remark'}, {path: 'label', nullable: true}])");
            assertThat(ours.dataFileCount()).isEqualTo(files);

            AlterColumns.run(
                    dataset,
                    List.of(
                            new Alteration("tiny", "wide", null, field("", "int64")),
                            new Alteration("vector", null, null, field("", "fixed_size_list:halffloat:4"))),
                    execution);
            agree.accept(
                    "alterColumns([{path: 'tiny', rename: 'wide', dataType: 'int64'}, {path: 'vector', dataType: new arrow.FixedSizeList(4, new arrow.Field('item', new arrow.Float16(), true))}])");
            assertThat(ours.column("_rowid", SampleTable.byId())).isEqualTo(rowIds);

            ours.upstream("await table.update({valuesSql: {later: '1.5'}, where: 'id < 9'}); await table.optimize()");
            agree.accept("update({valuesSql: {later: '1.5'}, where: 'id < 9'})");
        }
    }

    @Test
    void aColumnAddedAgainDoesNotShowTheDroppedValues() {
        try (var table = SampleTable.create(folder, true, memory.execution())) {
            DropColumns.run(table.dataset(), List.of("vector"), memory.execution());
            AddColumns.nulls(
                    table.dataset(),
                    new Schema(List.of(field("vector", "fixed_size_list:float:4"))),
                    memory.execution());
            assertThat(table.upstreamRows().stream().map(List::getLast))
                    .isNotEmpty()
                    .containsOnlyNulls();
            assertThat(table.rows(Query.builder().nearest(Shorthands.nearest(new float[4], 5))))
                    .isEmpty();
        }
    }

    @Test
    void aColumnBecomesNonNullableOnceItsNullsAreDeleted() {
        try (var table = SampleTable.create(folder, true, memory.execution())) {
            List<Alteration> required = List.of(new Alteration("big", null, false, null));
            assertThatThrownBy(() -> AlterColumns.run(table.dataset(), required, memory.execution()))
                    .hasMessageContaining("'big' must stay nullable");
            Deletes.run(table.dataset(), "big IS NULL", memory.execution());
            assertThat(AlterColumns.run(table.dataset(), required, memory.execution())
                            .schema()
                            .find("big")
                            .orElseThrow()
                            .nullable())
                    .isFalse();
            assertThat(table.upstreamRows()).isEqualTo(table.rows(SampleTable.byId()));
        }
    }

    @Test
    void aRefusedChangeNamesItsCauseAndLeavesNothingBehind() {
        Execution execution = memory.execution();
        try (var table = SampleTable.create(folder, true, execution)) {
            Dataset dataset = table.dataset();
            Map<String, Runnable> refused = Map.of(
                    "'big' already exists",
                            () -> AddColumns.computed(dataset, List.of(Map.entry("big", "1")), execution),
                    "division by zero",
                            () -> AddColumns.computed(dataset, List.of(Map.entry("x", "1 / (id - 119)")), execution),
                    "'_rowid' is reserved",
                            () -> AlterColumns.run(
                                    dataset, List.of(new Alteration("f", "_rowid", null, null)), execution),
                    "'d' already exists",
                            () -> AlterColumns.run(dataset, List.of(new Alteration("f", "d", null, null)), execution),
                    "'big' has type int32, which cannot hold",
                            () -> AlterColumns.run(
                                    dataset, List.of(new Alteration("big", null, null, field("", "int32"))), execution),
                    "no column 'entityname'", () -> DropColumns.run(dataset, List.of("entityname"), execution),
                    "last column",
                            () -> DropColumns.run(
                                    dataset,
                                    RandomSql.SCHEMA.getFields().stream()
                                            .map(Field::getName)
                                            .toList(),
                                    execution));
            long version = dataset.latest().version();
            refused.forEach((message, change) -> assertThatThrownBy(change::run)
                    .isInstanceOf(MonodonException.class)
                    .hasMessageContaining(message));
            assertThat(dataset.latest().version()).isEqualTo(version);
            assertThat(table.dataFileCount()).isEqualTo(4);
        }
    }
}
