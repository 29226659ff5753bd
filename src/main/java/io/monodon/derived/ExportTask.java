package io.monodon.derived;

import io.monodon.base.Execution;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.view.Split;
import io.monodon.iceberg.ToIceberg;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.RowWriter;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;

/// Writes rows of a Lance version as data files of an Iceberg table. Tasks split nothing and commit nothing, so they
/// can run in any order and in any process.
public record ExportTask(List<String> columns, List<Split> splits, boolean truncateTimes) implements Serializable {
    /// The target's columns are these, in this order. `copied` hears the number of rows in each batch.
    List<DataFile> run(LanceVersion source, IcebergTable target, LongConsumer copied, Execution execution) {
        var schema = new Schema(
                columns.stream().map(name -> source.field(name).toArrow()).toList());
        Types.StructType type = target.table().schema().asStruct();
        var converter = new ToIceberg(truncateTimes);
        try (var writer = new RowWriter(target, target.table().schema())) {
            for (Split split : splits) {
                source.read(
                        split.part(),
                        columns,
                        split.rows(),
                        (_, lent) -> {
                            converter.forEach(schema, lent, type, writer::write, execution);
                            copied.accept(lent.rowCount());
                            return true;
                        },
                        execution);
            }
            return writer.finish();
        }
    }
}
