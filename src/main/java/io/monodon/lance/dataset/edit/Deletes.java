package io.monodon.lance.dataset.edit;

import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.RowSource;

/// Deletes the rows that a filter keeps. Their bytes stay in the data files until compaction and cleanup.
public final class Deletes {
    /// The transaction records the filter for people to read, so a long list is cut short.
    private static final int RECORDED_CHARACTERS = 4096;

    private Deletes() {}

    public static ChangedRows run(Dataset dataset, String filter, Execution execution) {
        return run(dataset, filter, filter.substring(0, Math.min(filter.length(), RECORDED_CHARACTERS)), execution);
    }

    public static ChangedRows run(Dataset dataset, String filter, String recorded, Execution execution) {
        return Attempt.commit(dataset, execution, (read, attempt) -> {
            try (RowSource rows = Queries.where(read, filter, execution);
                    var edits = new RowEdits(read, attempt, execution)) {
                for (Hits hits = rows.next(); hits != null; hits = rows.next()) {
                    edits.delete(hits.addresses());
                }
                return edits.asDelete(recorded);
            }
        });
    }
}
