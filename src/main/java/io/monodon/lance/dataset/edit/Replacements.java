package io.monodon.lance.dataset.edit;

import io.monodon.base.Execution;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/// Takes rows out of a table and adds fragments that are already written, in one version.
public final class Replacements {
    private Replacements() {}

    /// @param leaving the addresses of the rows to delete, from the version that the commit follows
    /// @param properties recorded in the transaction
    public static ChangedRows run(
            Dataset dataset,
            List<Fragment> added,
            Function<Snapshot, long[]> leaving,
            Map<String, String> properties,
            Execution execution) {
        return Attempt.commit(dataset, execution, (read, attempt) -> {
            try (var edits = new RowEdits(read, attempt, execution)) {
                edits.delete(leaving.apply(read));
                Transaction.Builder update = edits.asUpdate(Set.of(), true).transaction().toBuilder();
                update.putAllProperties(properties).getUpdateBuilder().addAllAdded(added);
                return new Change(update.build(), true);
            }
        });
    }
}
