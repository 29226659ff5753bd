package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.db.Outcome;
import io.monodon.db.Records;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.view.Origins;
import io.monodon.derive.view.ViewPlan;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.expr.parse.Select;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModels;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.lance.TableCreation;
import io.monodon.tables.lance.Target;
import io.monodon.tables.read.TableReads;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Lance tables that a query over another table defines.
@Singleton
public record MaterializedViews(
        Gatekeeper gatekeeper,
        TableCreation creation,
        TableReads reads,
        ViewRefreshes refreshes,
        Lineages lineages,
        EmbeddingModels models,
        JobSupport support,
        DefinitionAccess definitionAccess,
        LanceTables tables) {
    /// @param query null unless the caller may read the source or manage the view
    /// @param source null if it has been dropped, or the caller may not know it
    /// @param owner whose grants read the source
    /// @param refreshed the last refresh
    public record View(
            Name id,
            @Nullable String query,
            @Nullable Name source,
            String owner,
            boolean autoRefresh,
            Lineages.@Nullable Step refreshed) {}

    /// @param job the first refresh, if it was asked for
    public record Created(long version, @Nullable UUID job) {}

    /// @param base the namespace that the query's table name starts from
    public record Request(Caller caller, Name name, Name base, String query, boolean withData, boolean autoRefresh) {}

    private static final int LONGEST_QUERY = 1 << 20;

    /// JSON carries it whole.
    private static final long LARGEST_REVISION = 1L << 53;

    public Created create(Request request, Execution execution) {
        Caller caller = request.caller;
        gatekeeper.admit(caller, Action.CREATE, request.name).checkFree(Kind.LANCE_TABLE);
        Bound bound = bind(caller, request.base, request.query);
        Schema schema = bound.plan.schema(0);
        var table = new TableCreation.Request(caller, request.name, CreateMode.CREATE, Map.of());
        long version = creation.create(table, Map.of(), Batches.stream(schema, List.of()), execution)
                .version();
        UUID id = support.admit(caller, Action.ALTER, request.name);
        var view = new ViewDefinition();
        view.entryId = id;
        view.sourceId = bound.source;
        view.query = bound.query;
        view.owner = caller.name();
        view.autoRefresh = request.autoRefresh;
        store(view::persist);
        return new Created(version, request.withData ? refreshes.ask(id, caller, false, null) : null);
    }

    private static void store(Runnable change) {
        if (Records.write(change) != Outcome.APPLIED) {
            throw ErrorCode.UNAVAILABLE.error("The database did not confirm the view's definition");
        }
    }

    private record Bound(UUID source, String query, ViewPlan plan) {}

    private Bound bind(Caller caller, Name base, String query) {
        if (query.length() > LONGEST_QUERY || !Name.isStorable(query)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A view's query has at most " + LONGEST_QUERY + " characters, and none is NUL");
        }
        Name source = base.resolve(new Name(Select.parse(query).table()));
        return bind(gatekeeper.admit(caller, Action.READ, source), query);
    }

    private Bound bind(Permit source, String query) {
        SourceVersion rows = reads.open(source, Pin.orNewest(null)).source();
        String spelled = ViewPlan.spellOut(query, rows);
        return new Bound(source.entry().id(), spelled, ViewPlan.of(spelled, rows, models));
    }

    /// Gives a view a query, or for null its own again with today's models, and returns the job that derives it. The
    /// caller becomes the owner. Sending the same while that is unfinished goes on with it.
    public UUID redefine(Caller caller, Name name, @Nullable String query) {
        ViewDefinition old = definition(caller, Action.ALTER, name);
        Bound bound = query == null || query.equals(old.query)
                ? bind(support.admitSource(caller, old.sourceId), old.query)
                : bind(caller, Name.ROOT, query);
        checkNoCycle(old.entryId, bound.source);
        Snapshot latest = tables.open(new Target(caller, name, null), Action.WRITE)
                .dataset()
                .latest();
        checkColumns(latest.schema(), bound.plan.schema(0));
        boolean unfinished = bound.query.equals(old.query)
                && bound.source.equals(old.sourceId)
                && !Origins.isOf(latest, old.revision);
        // A counter would repeat itself after the catalog is restored.
        long revision = unfinished ? old.revision : ThreadLocalRandom.current().nextLong(1, LARGEST_REVISION);
        store(() -> Records.expectRows(ViewDefinition.update(
                "sourceId = ?1, query = ?2, revision = ?3, owner = ?4 where entryId = ?5",
                bound.source,
                bound.query,
                revision,
                caller.name(),
                old.entryId)));
        if (!unfinished) {
            refreshes.cancel(old.entryId);
        }
        return refreshes.ask(old.entryId, caller, false, null);
    }

    private void checkNoCycle(UUID view, UUID source) {
        var seen = new HashSet<>(Set.of(view));
        for (UUID next = source;
                next != null;
                next = ViewDefinition.of(next).map(above -> above.sourceId).orElse(null)) {
            if (!seen.add(next)) {
                throw ErrorCode.INVALID_INPUT.error("A view cannot be made from itself, or from a view of it");
            }
        }
    }

    /// Fails unless the columns that users have added to a view can stay beside the query's.
    private static void checkColumns(LanceSchema view, Schema defined) {
        List<LanceField> added = ViewColumns.added(view);
        var names = LanceSchema.of(defined).fields().stream()
                .map(LanceField::name)
                .collect(Collectors.toCollection(HashSet::new));
        for (LanceField field : added) {
            if (!names.add(field.name())) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '" + field.name() + "' was added to the view; drop or rename it first");
            }
        }
        for (ComputedColumn column : ComputedColumn.of(view)) {
            if (!column.inputs().stream().map(LanceField::name).allMatch(names::contains)) {
                throw ErrorCode.INVALID_INPUT.error("The computed column '" + column.name()
                        + "' reads a column that the query lacks; drop it first");
            }
        }
    }

    public View describe(Caller caller, Name name) {
        return view(caller, name, definition(caller, Action.DESCRIBE, name));
    }

    /// Fails unless the caller may do this to a table that is a view.
    public void check(Caller caller, Action action, Name name) {
        definition(caller, action, name);
    }

    /// The names of a namespace's views, in order.
    public List<String> list(Caller caller, Name namespace) {
        Entry parent = gatekeeper.admit(caller, Action.LIST, namespace).entry(Kind.NAMESPACE);
        return ViewDefinition.in(parent.id()).stream()
                .flatMap(view -> gatekeeper.admitIfAllowed(caller, Action.DESCRIBE, view.entryId).stream())
                .map(permit -> permit.name().last())
                .sorted()
                .toList();
    }

    /// Makes the caller the view's owner, who must be able to read its source.
    public View configure(Caller caller, Name name, boolean autoRefresh) {
        ViewDefinition view = definition(caller, Action.ALTER, name);
        var _ = support.admitSource(caller, view.sourceId);
        view.owner = caller.name();
        view.autoRefresh = autoRefresh;
        store(() -> Records.expectRows(ViewDefinition.update(
                "owner = ?1, autoRefresh = ?2 where entryId = ?3", view.owner, autoRefresh, view.entryId)));
        if (autoRefresh) {
            refreshes.ask(view.entryId, caller, false, null);
        }
        return view(caller, name, view);
    }

    /// @param sourceVersion null for the newest. An older one may have rows that the owner has since hidden, so the
    ///     caller must be able to read the source too
    public UUID refresh(Caller caller, Name name, boolean full, @Nullable Long sourceVersion) {
        ViewDefinition view = definition(caller, Action.WRITE, name);
        if (sourceVersion != null) {
            reads.open(support.admitSource(caller, view.sourceId), new Pin.Version(sourceVersion));
        }
        return refreshes.ask(view.entryId, caller, full, sourceVersion);
    }

    ViewDefinition definition(Caller caller, Action action, Name name) {
        return ViewDefinition.of(support.admit(caller, action, name))
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("Table " + name + " is not a materialized view"));
    }

    private View view(Caller caller, Name name, ViewDefinition view) {
        return new View(
                name,
                definitionAccess.showsDefinition(caller, view) ? view.query : null,
                lineages.visible(caller, view.sourceId).orElse(null),
                view.owner,
                view.autoRefresh,
                lineages.steps(caller, view.entryId, Long.MAX_VALUE, 1).stream()
                        .findFirst()
                        .orElse(null));
    }
}
