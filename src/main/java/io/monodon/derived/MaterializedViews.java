package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.db.Outcome;
import io.monodon.db.Records;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.view.Origins;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Scope;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.lance.TableCreation;
import io.monodon.tables.lance.Target;
import io.monodon.tables.read.TableReads;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Lance tables that a query over other tables defines.
@Singleton
public record MaterializedViews(
        Gatekeeper gatekeeper,
        TableCreation creation,
        TableReads reads,
        ViewRefreshes refreshes,
        Lineages lineages,
        ViewQueries queries,
        JobSupport support,
        DefinitionAccess definitionAccess,
        LanceTables tables) {
    /// @param query null unless the caller may read all its sources or manage the view
    /// @param source that of an incremental view; null if it has been dropped, or the caller may not know it
    /// @param sources those that the caller may know
    /// @param owner whose grants read the source
    /// @param refreshed the last refresh
    public record View(
            Name id,
            @Nullable String query,
            @Nullable Name source,
            List<Name> sources,
            boolean incremental,
            String owner,
            boolean autoRefresh,
            Lineages.@Nullable Step refreshed) {}

    /// @param job the first refresh, if it was asked for
    public record Created(long version, @Nullable UUID job) {}

    /// @param scope where its names lie
    /// @param inFull whether DuckDB must run it, even if it has the incremental form
    public record Query(String sql, Scope scope, boolean inFull) {
        /// @param base the namespace that its names start from
        public Query(String sql, Name base) {
            this(sql, base::resolve, false);
        }
    }

    public record Request(Caller caller, Name name, Query query, boolean withData, boolean autoRefresh) {}

    /// JSON carries it whole.
    private static final long LARGEST_REVISION = 1L << 53;

    public Created create(Request request, Execution execution) {
        Caller caller = request.caller;
        gatekeeper.admit(caller, Action.CREATE, request.name).checkFree(Kind.LANCE_TABLE);
        ViewQueries.Bound bound = queries.bind(caller, request.query);
        Schema schema = bound.columns();
        var table = new TableCreation.Request(caller, request.name, CreateMode.CREATE, Map.of());
        long version = creation.create(table, Map.of(), Batches.stream(schema, List.of()), execution)
                .version();
        UUID id = support.admit(caller, Action.ALTER, request.name);
        ViewDefinition view = bound.view();
        view.entryId = id;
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

    /// As [#redefineAs], for names that begin at the root. The view's own query keeps its sources, however it names
    /// them.
    public UUID redefine(Caller caller, Name name, @Nullable String query) {
        boolean same = query == null || query.equals(definition(caller, Action.ALTER, name).query);
        return redefineAs(caller, name, same ? null : new Query(requireNonNull(query), Name.ROOT));
    }

    /// Gives a view a query, or for null its own again with today's models, and returns the job that derives it. The
    /// caller becomes the owner. Sending the same while that is unfinished goes on with it.
    public UUID redefineAs(Caller caller, Name name, @Nullable Query query) {
        ViewDefinition old = definition(caller, Action.ALTER, name);
        ViewQueries.Bound bound = query == null ? queries.bindAgain(caller, old) : queries.bind(caller, query);
        ViewDefinition view = bound.view();
        view.entryId = old.entryId;
        ViewQueries.checkNoCycle(view);
        Snapshot latest = tables.open(new Target(caller, name, null), Action.WRITE)
                .dataset()
                .latest();
        checkColumns(latest.schema(), bound.columns());
        boolean unfinished = view.query.equals(old.query)
                && view.allSources().equals(old.allSources())
                && !Origins.isOf(latest, old.revision);
        // A counter would repeat itself after the catalog is restored.
        long revision = unfinished ? old.revision : ThreadLocalRandom.current().nextLong(1, LARGEST_REVISION);
        store(() -> {
            ViewDefinition stored = ViewDefinition.<ViewDefinition>findByIdOptional(
                            old.entryId, LockModeType.PESSIMISTIC_WRITE)
                    .orElseThrow(() -> Kind.LANCE_TABLE.missing(name));
            stored.takeQuery(view);
            stored.revision = revision;
            stored.owner = caller.name();
        });
        if (!unfinished) {
            refreshes.cancel(old.entryId);
        }
        return refreshes.ask(old.entryId, caller, false, null);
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

    /// Makes the caller the view's owner, who must be able to read its sources.
    public View configure(Caller caller, Name name, boolean autoRefresh) {
        ViewDefinition view = definition(caller, Action.ALTER, name);
        (view.isIncremental() ? support : support.underRules()).admitSources(caller, view);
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
            if (!view.isIncremental()) {
                throw ErrorCode.INVALID_INPUT.error("Only an incremental view takes a version of its source");
            }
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
                view.allSources().stream()
                        .flatMap(source -> lineages.visible(caller, source).stream())
                        .sorted(Comparator.comparing(Name::id))
                        .toList(),
                view.isIncremental(),
                view.owner,
                view.autoRefresh,
                lineages.steps(caller, view.entryId, Long.MAX_VALUE, 1).stream()
                        .findFirst()
                        .orElse(null));
    }
}
