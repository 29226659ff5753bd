package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.catalog.Provenance;
import io.monodon.db.Derivations;
import io.monodon.db.Records;
import io.monodon.db.ViewDefinition;
import io.monodon.db.WrittenFrom;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Plan;
import io.monodon.tables.read.LanceSnapshot;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Which tables each table was made from, and from which versions. A caller sees only the names that it may describe.
@Singleton
public record Lineages(Gatekeeper gatekeeper, WrittenFrom written) {
    public enum Operation {
        REFRESH,
        EXPORT,
        CREATE,
        /// By INSERT, UPDATE or MERGE, which add no steps.
        WRITE
    }

    /// From `version` until the next step, the table held what this version of its source gave. Versions are text,
    /// because a snapshot id does not fit a JavaScript number.
    public record Step(
            long number,
            Operation operation,
            String version,
            @Nullable Name source,
            @Nullable String sourceBranch,
            String sourceVersion,
            Instant created) {}

    public record Link(Name id, Kind kind, Operation operation) {}

    /// A table's neighbours.
    public record Links(List<Link> sources, List<Link> derived) {}

    /// Adds a step, unless it is the last one again.
    void record(
            UUID table, long version, Operation operation, UUID source, @Nullable String branch, long sourceVersion) {
        record(table, version, operation, new Read(source, branch, sourceVersion), null);
    }

    private record Read(UUID id, @Nullable String branch, long version) {}

    private void record(UUID table, long version, Operation operation, Read source, @Nullable List<String> copied) {
        Records.write(() -> {
                    if (LineageStep.last(table)
                            .filter(last -> last.version == version
                                    && last.sourceVersion == source.version
                                    && source.id.equals(last.sourceId))
                            .isEmpty()) {
                        var step = new LineageStep();
                        step.entryId = table;
                        step.version = version;
                        step.kind = operation;
                        step.sourceId = source.id;
                        step.sourceBranch = source.branch;
                        step.sourceVersion = source.version;
                        step.copied = copied;
                        step.persist();
                    }
                })
                .known("the lineage was recorded");
    }

    /// Adds a step for each version of another table that a query has read.
    ///
    /// @param copied as [Plan#copiedFrom], for each source
    public void record(
            UUID table,
            long version,
            Operation operation,
            List<Plan.Table> sources,
            Function<UUID, Optional<List<String>>> copied) {
        reads(sources)
                .filter(read -> !read.id.equals(table))
                .forEach(read -> record(
                        table, version, operation, read, copied.apply(read.id).orElse(null)));
    }

    /// The same steps for a table that a query is making.
    public static Provenance ofQuery(List<Plan.Table> sources, Function<UUID, Optional<List<String>>> copied) {
        return (table, version) -> reads(sources)
                .map(read -> Derivations.created(
                        table,
                        version,
                        read.id,
                        read.branch,
                        read.version,
                        copied.apply(read.id).orElse(null)))
                .toList();
    }

    private static Stream<Read> reads(List<Plan.Table> sources) {
        return sources.stream()
                .map(source -> new Read(
                        source.permit().entry().id(),
                        source.snapshot() instanceof LanceSnapshot lance ? lance.branch() : null,
                        source.snapshot().version()))
                .distinct();
    }

    boolean hasSteps(UUID table) {
        return lastSourceVersion(table).isPresent();
    }

    Optional<Long> lastSourceVersion(UUID table) {
        return Records.call(() -> LineageStep.last(table)).map(step -> step.sourceVersion);
    }

    public Links links(Caller caller, Name table) {
        UUID id = admit(caller, table);
        return new Links(
                links(caller, id, "entryId", "sourceId", written.sourcesOf(id)),
                links(caller, id, "sourceId", "entryId", written.targetsOf(id)));
    }

    record Neighbour(@Nullable UUID id, Operation operation) {}

    /// The `far` ends of the steps and view definitions whose `near` end is the table.
    private List<Link> links(Caller caller, UUID table, String near, String far, List<UUID> writes) {
        String steps = "select distinct %s, kind from LineageStep where %s = ?1".formatted(far, near);
        List<Neighbour> neighbours = Records.call(() -> Stream.concat(
                        LineageStep.find(steps, table).project(Neighbour.class).list().stream(),
                        definitions(table, near).map(id -> new Neighbour(id, Operation.REFRESH)))
                .distinct()
                .toList());
        return Stream.concat(neighbours.stream(), writes.stream().map(id -> new Neighbour(id, Operation.WRITE)))
                .flatMap(found -> describable(caller, found.id)
                        .map(permit -> new Link(permit.name(), permit.entry().kind(), found.operation))
                        .stream())
                .sorted(Comparator.comparing(link -> link.id.id()))
                .toList();
    }

    private static Stream<@Nullable UUID> definitions(UUID table, String near) {
        return near.equals("entryId")
                ? ViewDefinition.<ViewDefinition>findByIdOptional(table).stream()
                        .flatMap(view -> view.allSources().stream())
                : ViewDefinition.reading(table).stream().map(view -> view.entryId);
    }

    /// The newest steps whose numbers are below `before`.
    public List<Step> steps(Caller caller, Name table, long before, int limit) {
        return steps(caller, admit(caller, table), before, limit);
    }

    List<Step> steps(Caller caller, UUID table, long before, int limit) {
        var names = new HashMap<@Nullable UUID, Optional<Name>>();
        return Records.call(() -> LineageStep.newest(table, before, limit)).stream()
                .map(step -> {
                    Name source = names.computeIfAbsent(step.sourceId, id -> visible(caller, id))
                            .orElse(null);
                    return new Step(
                            step.number,
                            step.kind,
                            Long.toString(step.version),
                            source,
                            source == null ? null : step.sourceBranch,
                            Long.toString(step.sourceVersion),
                            step.created);
                })
                .toList();
    }

    Optional<Name> visible(Caller caller, @Nullable UUID id) {
        return describable(caller, id).map(Permit::name);
    }

    private Optional<Permit> describable(Caller caller, @Nullable UUID id) {
        return id == null ? Optional.empty() : gatekeeper.admitIfAllowed(caller, Action.DESCRIBE, id);
    }

    private UUID admit(Caller caller, Name table) {
        return gatekeeper.admit(caller, Action.DESCRIBE, table).entry().id();
    }
}
