package io.monodon.lance.dataset;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import java.util.Set;

/// Gives a table the schema and rows of an upload, as its first version or in place of what it has.
public final class Overwrites {
    private static final Set<String> RESERVED_NAMES =
            Set.of("_rowid", "_rowaddr", "_rowoffset", "_row_created_at_version", "_row_last_updated_at_version");

    private Overwrites() {}

    /// Fails with `TABLE_EXISTS` if the table has a version by the time of the commit.
    public static Written create(Dataset dataset, BatchStream upload, TableOptions options, Execution execution) {
        StagedRows rows = stage(dataset, upload, options.fileVersion(), execution);
        Snapshot made = rows.committing(
                dataset.files(),
                () -> dataset.commits()
                        .create(rows.asOverwrite(), options)
                        .orElseThrow(() -> ErrorCode.TABLE_EXISTS.error("The table already exists")));
        return new Written(made, rows.rowCount());
    }

    /// Earlier versions stay readable.
    public static Written run(Dataset dataset, BatchStream upload, Execution execution) {
        StagedRows rows = stage(dataset, upload, execution);
        return new Written(commit(dataset, rows, execution.cancellation()), rows.rowCount());
    }

    /// For rows that were made from a version of the table. Fails with `CONFLICT` if it has a later one.
    public static Written run(Dataset dataset, long source, BatchStream upload, Execution execution) {
        StagedRows rows = stage(dataset, upload, execution);
        Snapshot made = rows.committing(
                dataset.files(),
                () -> dataset.change(execution.cancellation(), read -> {
                    if (read.version() != source) {
                        throw ErrorCode.CONFLICT.error("Other writers keep changing the table; nothing was changed");
                    }
                    return rows.onto(read, true).map(change -> new Change(change.transaction(), true));
                }));
        return new Written(made, rows.rowCount());
    }

    public static StagedRows stage(Dataset dataset, BatchStream upload, Execution execution) {
        Manifest read = dataset.latest().manifest();
        read.checkWritable();
        return stage(dataset, upload, read.fileVersion(), execution);
    }

    public static Snapshot commit(Dataset dataset, StagedRows rows, Cancellation cancellation) {
        return rows.committing(dataset.files(), () -> dataset.change(cancellation, read -> rows.onto(read, true)));
    }

    private static StagedRows stage(Dataset dataset, BatchStream upload, FileVersion version, Execution execution) {
        LanceSchema schema = LanceSchema.of(upload.schema());
        if (schema.fields().isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("A table needs at least one column");
        }
        schema.fields().forEach(field -> checkColumnName(field.name()));
        FileWriter.checkStorable(schema, version);
        return StagedRows.write(
                dataset.files(), schema, version, Conform.to(schema, upload, execution.allocator()), execution);
    }

    /// Refuses the names of top-level columns that Lance readers could not address.
    public static void checkColumnName(String name) {
        if (isReserved(name)) {
            throw ErrorCode.INVALID_INPUT.error("The column name '" + name + "' is reserved");
        }
        if (name.isEmpty() || name.contains(".")) {
            throw ErrorCode.INVALID_INPUT.error("The column name '" + name
                    + "' is empty or holds a '.', which Lance reads as a path into a struct");
        }
    }

    public static boolean isReserved(String column) {
        return RESERVED_NAMES.contains(column);
    }
}
