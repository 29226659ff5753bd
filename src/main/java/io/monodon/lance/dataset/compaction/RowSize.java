package io.monodon.lance.dataset.compaction;

import io.monodon.arrow.Utf8;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.io.api.Binary;

/// About how many bytes a row of some fragments takes in memory, whole and as a blank row.
record RowSize(long whole, long blank) {
    static RowSize of(Snapshot snapshot, List<TableFragment> fragments) {
        long whole = 0;
        long blank = 0;
        try (FragmentReader reader =
                snapshot.open(Collections.max(fragments, Comparator.comparingLong(TableFragment::byteSize)))) {
            for (LanceField field : snapshot.schema().fields()) {
                long bytes = reader.column(field).bytesPerRow();
                whole += bytes;
                blank += isEmptyWhenBlank(field) || isNullWhenBlank(field) ? 0 : bytes;
            }
        }
        return new RowSize(whole, blank);
    }

    /// A null would do as well, until the column is made not nullable: Lance then fails on it when it adds a column.
    static boolean isEmptyWhenBlank(LanceField field) {
        Field type = field.toArrow();
        return variesInLength(field)
                && type.getDictionary() == null
                && !type.getMetadata().containsKey("ARROW:extension:name")
                && !Blobs.isBlob(field);
    }

    /// In the other columns a blank row repeats the row before it, since a null is not allowed or saves nothing.
    static boolean isNullWhenBlank(LanceField field) {
        return field.nullable() && !isEmptyWhenBlank(field) && (variesInLength(field) || Blobs.isBlob(field));
    }

    private static boolean variesInLength(LanceField field) {
        return switch (field.toArrow().getType().getTypeID()) {
            case Utf8, LargeUtf8, Binary, LargeBinary, List, LargeList, Map -> true;
            default -> false;
        };
    }
}
