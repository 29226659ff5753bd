package io.monodon.lance.table;

import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.rowids.Runs;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Row ids and versions that Lance has put in hidden columns of a fragment's files, in place of the manifest.
enum SpilledLineage {
    ROW_IDS(-3),
    CREATED_AT(-4),
    UPDATED_AT(-5);

    private static final int ROWS_PER_READ = 65_536;

    private final int fieldId;

    SpilledLineage(int fieldId) {
        this.fieldId = fieldId;
    }

    int fieldId() {
        return fieldId;
    }

    static boolean isUsedBy(Fragment fragment) {
        return fragment.hasSpilledRowIds() || fragment.hasSpilledCreatedAt() || fragment.hasSpilledUpdatedAt();
    }

    static boolean isIn(DataFile file) {
        return file.getFieldIdsList().stream().anyMatch(id -> id <= ROW_IDS.fieldId && id >= UPDATED_AT.fieldId);
    }

    Runs read(Snapshot snapshot, TableFragment fragment) {
        record Key(String folder, DataFile file, SpilledLineage column) {}
        try (FragmentReader reader = snapshot.open(fragment)) {
            DataFile file = reader.fileOf(fieldId);
            if (file == null) {
                throw ErrorCode.DAMAGED_FILE.error(
                        "No file of fragment " + fragment.id() + " holds its spilled row ids or versions");
            }
            var key = new Key(snapshot.folderOf(file).location(), file, this);
            return snapshot.files().cache().decoded(key, Runs.class, () -> decode(reader), Runs::retainedBytes);
        }
    }

    private Runs decode(FragmentReader reader) {
        var field = LanceField.of(Field.notNullable(name(), new ArrowType.Int(64, false)), -1, () -> fieldId);
        ColumnReader column = reader.column(field);
        Runs.Builder runs = this == ROW_IDS ? Runs.ofIds() : Runs.ofVersions();
        long rows = reader.fragment().physicalRows();
        try (var allocator = new RootAllocator()) {
            for (long start = 0; start < rows; start += ROWS_PER_READ) {
                try (FieldVector numbers =
                        column.read(RowRanges.of(start, Math.min(rows, start + ROWS_PER_READ)), allocator)) {
                    runs.addEach(new Slots(numbers).integers(numbers.getValueCount()));
                }
            }
        }
        return runs.build();
    }
}
