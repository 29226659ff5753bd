package io.monodon.lance.dataset.edit;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.HeldRows;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.ComputedValues;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Updates, inserts and deletes rows by key, in one version. The upload is received outside the table's queue. It is
/// matched inside it, and again if another process commits rows first, so parallel upserts never duplicate a key.
public final class MergeInserts {
    private static final long MEMORY_BYTES = 64L << 20;

    private MergeInserts() {}

    /// The caller still closes the upload.
    public static ChangedRows run(Dataset dataset, MergeClauses clauses, BatchStream upload, Execution execution) {
        return run(dataset, clauses, upload, MEMORY_BYTES, execution);
    }

    /// Rows past `memoryBytes` wait on disk, and keys past it are matched a share at a time.
    static ChangedRows run(
            Dataset dataset, MergeClauses clauses, BatchStream upload, long memoryBytes, Execution execution) {
        Snapshot first = dataset.latest();
        first.manifest().checkWritable();
        checkColumns(dataset.restrictionOf(first), clauses, upload.schema());
        MergePlan planned = MergePlan.of(dataset.outlineOf(first), clauses, upload.schema());
        try (var source = new HeldRows(planned.source(), memoryBytes, execution.allocator())) {
            Batches.forEach(
                    Conform.to(planned.source(), ComputedValues.refuse(first.schema(), upload), execution.allocator()),
                    batch -> {
                        execution.cancellation().check();
                        source.add(batch);
                    });
            return Attempt.commit(dataset, execution, (read, attempt) -> {
                checkColumns(attempt.restriction(), clauses, upload.schema());
                MergePlan plan = read.whole().schema().equals(first.schema())
                        ? planned
                        : MergePlan.of(read, clauses, upload.schema());
                if (!plan.source().getFields().equals(planned.source().getFields())) {
                    throw ErrorCode.CONFLICT.error("The table's schema changed during the upload; nothing was changed");
                }
                try (var edits = new RowEdits(read, attempt, execution)) {
                    new KeyJoin(read, plan, edits, execution).run(source, memoryBytes);
                    return edits.asUpdate(plan.sourceNames(), clauses.insertUnmatched());
                }
            });
        }
    }

    /// A key is written back as it was, so it does not count as changed.
    private static void checkColumns(@Nullable WriteRestriction restriction, MergeClauses clauses, Schema upload) {
        if (restriction != null) {
            List<String> sent = upload.getFields().stream().map(Field::getName).toList();
            restriction.checkInsert(sent);
            if (clauses.updateMatched()) {
                restriction.checkUpdate(sent.stream()
                        .filter(name -> !clauses.on().contains(name))
                        .toList());
            }
        }
    }
}
