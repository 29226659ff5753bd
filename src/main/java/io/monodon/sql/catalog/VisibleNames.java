package io.monodon.sql.catalog;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Catalog;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Child;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Lists the namespaces and tables that a caller may know of, a page at a time as they are pulled.
@Singleton
public record VisibleNames(Gatekeeper gatekeeper, Catalog catalog, Tree tree) {
    public static final Set<Kind> READABLE = Set.of(Kind.LANCE_TABLE, Kind.ICEBERG_TABLE, Kind.ICEBERG_VIEW);

    private static final int PAGE = 1000;

    /// @param kind how it is stored
    public record Table(Name name, Kind kind, TableType type) {}

    /// Those of every depth whose ids are wanted, each before those in it. The first is the root.
    public Stream<Permit> namespaces(Caller caller, NameFilter wanted, Execution execution) {
        // The audit log has this one listing, rather than one for each namespace.
        var _ = gatekeeper.admit(caller, Action.LIST, Name.ROOT);
        Optional<List<String>> listed = wanted.listed();
        if (listed.isPresent()) {
            return listed.get().stream()
                    .mapMulti((id, found) -> parse(id)
                            .flatMap(name -> admit(caller, name, execution))
                            .ifPresent(found));
        }
        return below(caller, Name.ROOT, execution)
                .filter(namespace ->
                        !wanted.keep(List.of(namespace.name().id()), id -> id).isEmpty());
    }

    private static Optional<Name> parse(String id) {
        try {
            return Optional.of(Name.fromString(id)).filter(name -> name.id().equals(id));
        } catch (MonodonException _) {
            return Optional.empty();
        }
    }

    /// Keeps one open listing for each level, in a loop, since namespaces can nest deeper than a stack.
    private Stream<Permit> below(Caller caller, Name top, Execution execution) {
        var levels = new ArrayDeque<Iterator<Name>>(List.of(List.of(top).iterator()));
        Supplier<Optional<Permit>> next = () -> {
            while (!levels.isEmpty()) {
                if (!levels.getFirst().hasNext()) {
                    levels.pop();
                    continue;
                }
                Optional<Permit> found = admit(caller, levels.getFirst().next(), execution);
                if (found.isPresent()) {
                    levels.push(children(found.get(), Set.of(Kind.NAMESPACE), null, execution)
                            .map(child -> found.get().name().child(child.name()))
                            .iterator());
                    return found;
                }
            }
            return Optional.empty();
        };
        return Stream.generate(next).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    }

    private Optional<Permit> admit(Caller caller, Name namespace, Execution execution) {
        execution.cancellation().check();
        return gatekeeper
                .admitIfAllowed(caller, Action.LIST, namespace)
                .filter(permit -> permit.find(Kind.NAMESPACE).isPresent());
    }

    public Stream<Table> tables(Caller caller, NameFilter namespaces, NameFilter wanted, Execution execution) {
        Optional<List<String>> listed = wanted.listed();
        return RowStreams.flatten(
                namespaces(caller, namespaces, execution),
                namespace -> RowStreams.flatten(
                        listed.map(names -> Stream.of(lookUp(namespace, names, execution)))
                                .orElseGet(() -> pages(namespace, READABLE, null, execution)),
                        page -> typed(namespace, wanted.keep(page, Child::name))));
    }

    private List<Child> lookUp(Permit namespace, List<String> names, Execution execution) {
        var found = new ArrayList<Child>();
        for (String name : names) {
            execution.cancellation().check();
            gatekeeper
                    .underRules()
                    .admitIfAllowed(
                            namespace.caller(),
                            Action.DESCRIBE,
                            namespace.name().child(name))
                    .flatMap(Permit::find)
                    .filter(entry -> READABLE.contains(entry.kind()))
                    .ifPresent(entry -> found.add(new Child(name, entry.kind(), entry.version())));
        }
        return found;
    }

    private Stream<Table> typed(Permit namespace, List<Child> page) {
        List<String> lance = page.stream()
                .filter(child -> child.kind() == Kind.LANCE_TABLE)
                .map(Child::name)
                .toList();
        Set<String> materialized = lance.isEmpty()
                ? Set.of()
                : tree.materializedViews(namespace.entry().id(), lance);
        return page.stream()
                .map(child -> new Table(
                        namespace.name().child(child.name()),
                        child.kind(),
                        child.kind() == Kind.ICEBERG_VIEW
                                ? TableType.VIEW
                                : materialized.contains(child.name()) ? TableType.MATERIALIZED_VIEW : TableType.TABLE));
    }

    /// The names in one namespace, in order.
    ///
    /// @param materialized whether to leave out all but materialized views
    public Stream<String> in(
            Permit namespace,
            Set<Kind> kinds,
            boolean materialized,
            NameFilter wanted,
            @Nullable String after,
            Execution execution) {
        return RowStreams.flatten(pages(namespace, kinds, after, execution), page -> {
            List<Child> kept = wanted.keep(page, Child::name);
            return materialized
                    ? typed(namespace, kept)
                            .filter(table -> table.type() == TableType.MATERIALIZED_VIEW)
                            .map(table -> table.name().last())
                    : kept.stream().map(Child::name);
        });
    }

    private Stream<Child> children(Permit namespace, Set<Kind> kinds, @Nullable String after, Execution execution) {
        return RowStreams.flatten(pages(namespace, kinds, after, execution), List::stream);
    }

    private Stream<List<Child>> pages(Permit namespace, Set<Kind> kinds, @Nullable String after, Execution execution) {
        return Stream.iterate(catalog.list(namespace, kinds, after, PAGE), page -> !page.isEmpty(), page -> {
            execution.cancellation().check();
            return page.size() < PAGE
                    ? List.of()
                    : catalog.list(namespace, kinds, page.getLast().name(), PAGE);
        });
    }
}
