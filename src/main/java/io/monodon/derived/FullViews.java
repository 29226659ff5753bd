package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.db.Records;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.view.FullRefresh;
import io.monodon.derive.view.Origins;
import io.monodon.derive.view.Refresh;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Scope;
import io.monodon.sql.query.Sessions;
import io.monodon.sql.text.Parameters;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// The views whose queries DuckDB runs, and which are therefore refreshed in full.
@Singleton
record FullViews(Sessions sessions, Gatekeeper gatekeeper, JobSupport support, Lineages lineages, Origins origins) {
    private static final Duration LONGEST_PLANNING = Duration.ofMinutes(1);

    /// Fills in a definition, and returns the view's columns. Its names are tied to their tables, which it then follows
    /// through a rename. Its columns are fixed, so that a `*` draws in none that a source gains later.
    Schema bind(ViewDefinition view, Caller caller, Scope scope) {
        var names = new LinkedHashMap<String, UUID>();
        Scope noting = written -> {
            Permit permit = gatekeeper.underRules().admit(caller, Action.READ, scope.resolve(written));
            permit.find().ifPresent(entry -> names.put(written.id(), entry.id()));
            return permit.name();
        };
        return sessions.open(
                caller, noting, List.of(), Cancellation.withoutDeadline().within(LONGEST_PLANNING), session -> {
                    Plan plan = session.plan(SqlText.join("FROM ", text(view)));
                    view.sources = sources(plan);
                    view.names = List.copyOf(names.keySet());
                    view.named = List.copyOf(names.values());
                    try (BatchStream none = plan.rowsToStore(0)) {
                        Batches.forEach(none, _ -> {});
                        List<Field> columns = none.schema().getFields().stream()
                                .filter(field -> !field.getName().equals(Origins.COLUMN))
                                .toList();
                        columns.forEach(column -> Overwrites.checkColumnName(column.getName()));
                        view.columns = columns.stream().map(Field::getName).toList();
                        return FullRefresh.schema(new Schema(columns), 0);
                    }
                });
    }

    private static SqlText text(ViewDefinition view) {
        return SqlText.join("(", Parameters.NONE.number(view.query).text(), ")");
    }

    /// An earlier version would bring back rows that have been erased since.
    private static List<UUID> sources(Plan plan) {
        if (!plan.tables().stream().allMatch(Plan.Table::newest)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A materialized view reads the newest version of each table's main branch. For another, use CREATE TABLE AS");
        }
        return plan.tables().stream()
                .map(table -> table.permit().entry().id())
                .distinct()
                .toList();
    }

    /// Where the names in a view's query lie now.
    Scope scopeOf(ViewDefinition view, Caller caller) {
        return written -> support.underRules()
                .admitSource(
                        caller,
                        requireNonNull(view.named)
                                .get(requireNonNull(view.names).indexOf(written.id())))
                .name();
    }

    Refresh.Result refresh(ViewDefinition view, Dataset dataset, Progress progress, Execution execution) {
        var owner = new Caller(view.owner);
        var refresh = new FullRefresh(dataset, view.revision, origins, progress, execution);
        record Staged(StagedRows rows, List<Plan.Table> sources) {}
        Staged staged = sessions.open(owner, scopeOf(view, owner), List.of(), execution, session -> {
            session.embedWith(refresh::reusing);
            String columns =
                    requireNonNull(view.columns).stream().map(Tokens::quote).collect(Collectors.joining(", "));
            Plan plan = session.plan(SqlText.join("SELECT " + columns + " FROM ", text(view)));
            follow(view, sources(plan));
            return new Staged(refresh.stage(plan.rowsToStore(Long.MAX_VALUE)), plan.tables());
        });
        Refresh.Result result = refresh.commit(
                staged.rows,
                staged.sources.isEmpty()
                        ? 0
                        : staged.sources.getFirst().snapshot().version());
        lineages.record(
                view.entryId, result.version(), Lineages.Operation.REFRESH, staged.sources, _ -> Optional.empty());
        return result;
    }

    /// An Iceberg view in the query may have come to read other tables.
    private static void follow(ViewDefinition view, List<UUID> sources) {
        if (!sources.equals(view.sources)) {
            view.sources = sources;
            ViewQueries.checkNoCycle(view);
            Records.write(() -> ViewDefinition.<ViewDefinition>findByIdOptional(view.entryId)
                            .filter(stored -> stored.revision == view.revision)
                            .ifPresent(stored -> stored.sources = sources))
                    .known("the view's sources were recorded");
        }
    }
}
