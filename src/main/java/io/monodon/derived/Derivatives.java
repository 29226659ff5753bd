package io.monodon.derived;

import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.view.ViewPlan;
import io.monodon.jobs.Claim;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.parse.Select;
import io.monodon.models.EmbeddingModels;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// The tables that were made from a table, for an erasure to follow. It is for the caller to check grants.
@Singleton
public final class Derivatives {
    /// An export that failed has no step, but may have left files.
    private static final String OF = """
            SELECT DISTINCT ON (entry_id) entry_id, kind, kind <> 'INDIRECT' AND ?::uuid IS NOT DISTINCT FROM CASE kind
                WHEN 'REFRESH' THEN (SELECT source_id FROM materialized_view WHERE entry_id = made.entry_id)
                ELSE (SELECT source_id FROM lineage WHERE entry_id = made.entry_id ORDER BY number DESC LIMIT 1) END
            FROM (SELECT entry_id, kind FROM derivation WHERE source_id = ?
                UNION SELECT entry_id, 'EXPORT' FROM job WHERE kind = 'export' AND spec ->> 'source' = ?) made
            ORDER BY entry_id, kind = 'INDIRECT'""";

    private static final String FORGET = """
            WITH gone AS (DELETE FROM row_error USING job WHERE job.id = job_id AND entry_id = ?)
            UPDATE job SET error = 'The cause was removed by an erasure'
            WHERE entry_id = ? AND error IS NOT NULL AND kind <> 'erase'""";

    private static final Backoff REFRESHES = Backoff.CONFLICTS.withTries(5);

    public enum Way {
        REFRESH,
        EXPORT,
        /// Through a table that has been purged.
        INDIRECT
    }

    /// @param current whether its present rows are from this source, and not only earlier ones
    public record Derivative(UUID id, Way way, boolean current) {}

    private final Database database;
    private final ViewDefinitions views;
    private final ViewRefreshes refreshes;
    private final EmbeddingModels models;

    Derivatives(Database database, ViewDefinitions views, ViewRefreshes refreshes, EmbeddingModels models) {
        this.database = database;
        this.views = views;
        this.refreshes = refreshes;
        this.models = models;
    }

    public List<Derivative> of(UUID source) {
        return database.query(
                Sql.of(OF, source, source, source.toString()),
                row -> new Derivative(row.getObject(1, UUID.class), Way.valueOf(row.getString(2)), row.getBoolean(3)));
    }

    /// What a view takes from its source.
    ///
    /// @param inputs the columns that it reads
    /// @param copies those that it has under the same names
    /// @param redefined whether it has had another query, which may have given those names to other values
    public record ViewSource(List<String> inputs, Set<String> copies, boolean redefined) {}

    /// Empty if the view's query no longer fits its source.
    public Optional<ViewSource> sourceOf(UUID id, SourceVersion source) {
        ViewDefinitions.Definition view = views.find(id).orElseThrow();
        try {
            ViewPlan plan = ViewPlan.of(Select.parse(view.query()), source, models);
            return Optional.of(new ViewSource(plan.inputs(), plan.copies(), view.revision() != 0));
        } catch (MonodonException _) {
            return Optional.empty();
        }
    }

    /// The query of a view whose source has not been purged.
    public Optional<String> queryOf(UUID table) {
        return views.find(table).filter(view -> view.source() != null).map(ViewDefinitions.Definition::query);
    }

    /// Refreshes a view, with its owner's grants on the source. Returns whether that worked.
    public boolean refresh(UUID view, Dataset dataset, Claim claim, Progress progress, Execution execution) {
        try {
            var _ = REFRESHES.retryConflicts(() -> {
                execution.cancellation().checkNow();
                return refreshes.refresh(
                        views.find(view).orElseThrow(),
                        dataset,
                        null,
                        false,
                        claim.job().id(),
                        progress,
                        execution);
            });
            return true;
        } catch (MonodonException _) {
            execution.cancellation().checkNow();
            return false;
        }
    }

    /// The number of the last step of any table's lineage.
    public long lastStep() {
        return database.query(Sql.of("SELECT coalesce(max(number), 0) FROM lineage"), row -> row.getLong(1))
                .getFirst();
    }

    /// The versions of a source that refreshes and exports have taken after a step.
    public List<Long> takenSince(UUID source, long step) {
        return database.query(
                Sql.of("SELECT source_version FROM lineage WHERE source_id = ? AND number > ?", source, step),
                row -> row.getLong(1));
    }

    /// Removes what a table's jobs have recorded that can quote a value: their rows' errors, and their own.
    public void forgetErrors(UUID table) {
        if (database.write(Sql.of(FORGET, table, table)) == Outcome.UNKNOWN) {
            throw ErrorCode.UNAVAILABLE.error("The database did not say whether the jobs' errors were removed");
        }
    }
}
