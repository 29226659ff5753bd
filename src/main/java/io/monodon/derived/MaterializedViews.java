package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.expr.Select;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.TableCreation;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Lance tables that a query over another table defines.
@Singleton
public final class MaterializedViews {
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

    private final Gatekeeper gatekeeper;
    private final TableCreation creation;
    private final Sources sources;
    private final ViewDefinitions definitions;
    private final ViewRefreshes refreshes;
    private final Lineages lineages;
    private final EmbeddingModels models;
    private final JobSupport support;
    private final Discretion discretion;

    MaterializedViews(
            Gatekeeper gatekeeper,
            TableCreation creation,
            Sources sources,
            ViewDefinitions definitions,
            ViewRefreshes refreshes,
            Lineages lineages,
            EmbeddingModels models,
            JobSupport support,
            Discretion discretion) {
        this.discretion = discretion;
        this.gatekeeper = gatekeeper;
        this.creation = creation;
        this.sources = sources;
        this.definitions = definitions;
        this.refreshes = refreshes;
        this.lineages = lineages;
        this.models = models;
        this.support = support;
    }

    public Created create(Request request, Execution execution) {
        Caller caller = request.caller;
        gatekeeper.admit(caller, Action.CREATE, request.name).checkFree(Kind.LANCE_TABLE);
        if (request.query.length() > LONGEST_QUERY || !Name.isStorable(request.query)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A view's query has at most " + LONGEST_QUERY + " characters, and none is NUL");
        }
        Name from = request.base.resolve(new Name(Select.parse(request.query).table()));
        Permit source = gatekeeper.admit(caller, Action.READ, from);
        SourceVersion rows = sources.open(source, null);
        String query = ViewPlan.spellOut(request.query, rows);
        Schema schema = ViewPlan.of(Select.parse(query), rows, models).schema();
        long version;
        try (BatchStream empty = Batches.stream(schema, List.of())) {
            version = creation.create(
                            new TableCreation.Request(caller, request.name, CreateMode.CREATE, Map.of()),
                            Map.of(),
                            empty,
                            execution)
                    .version();
        }
        UUID id = gatekeeper
                .admit(caller, Action.ALTER, request.name)
                .entry(Kind.LANCE_TABLE)
                .id();
        definitions.save(new ViewDefinitions.Definition(id, source.entry().id(), query, caller, request.autoRefresh));
        return new Created(version, request.withData ? refreshes.ask(id, caller, false, null) : null);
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
        return definitions
                .in(gatekeeper
                        .admit(caller, Action.LIST, namespace)
                        .entry(Kind.NAMESPACE)
                        .id())
                .stream()
                .flatMap(view -> gatekeeper.admitIfAllowed(caller, Action.DESCRIBE, view.id()).stream())
                .map(permit -> permit.name().last())
                .sorted()
                .toList();
    }

    /// Makes the caller the view's owner, who must be able to read its source.
    public View configure(Caller caller, Name name, boolean autoRefresh) {
        ViewDefinitions.Definition old = definition(caller, Action.ALTER, name);
        var _ = support.admitSource(caller, old.source());
        var changed = new ViewDefinitions.Definition(old.id(), old.source(), old.query(), caller, autoRefresh);
        definitions.save(changed);
        if (autoRefresh) {
            refreshes.ask(old.id(), caller, false, null);
        }
        return view(caller, name, changed);
    }

    /// @param sourceVersion null for the newest. An older one may have rows that the owner has since hidden, so the
    ///     caller must be able to read the source too
    public UUID refresh(Caller caller, Name name, boolean full, @Nullable Long sourceVersion) {
        ViewDefinitions.Definition view = definition(caller, Action.WRITE, name);
        if (sourceVersion != null) {
            sources.open(support.admitSource(caller, view.source()), sourceVersion);
        }
        return refreshes.ask(view.id(), caller, full, sourceVersion);
    }

    ViewDefinitions.Definition definition(Caller caller, Action action, Name name) {
        return definitions
                .find(gatekeeper
                        .admit(caller, action, name)
                        .entry(Kind.LANCE_TABLE)
                        .id())
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("Table " + name + " is not a materialized view"));
    }

    private View view(Caller caller, Name name, ViewDefinitions.Definition view) {
        return new View(
                name,
                discretion.showsDefinition(caller, view) ? view.query() : null,
                lineages.visible(caller, view.source()).orElse(null),
                view.owner().name(),
                view.autoRefresh(),
                lineages.steps(caller, view.id(), Long.MAX_VALUE, 1).stream()
                        .findFirst()
                        .orElse(null));
    }
}
