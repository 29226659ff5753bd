package io.monodon.maintenance;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.db.Derivations;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.StoredVersion;
import io.monodon.derive.view.Origins;
import io.monodon.derived.Derivatives;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Finds the rows of an erasure in one table's files, deleted or not. In the table that was named a filter does. In a
/// table that was made from it the same filter may, or else the trace follows each row back to its source.
final class RowTrace {
    /// Positions in a part. Neither bitmap may be changed.
    ///
    /// @param unknown the rows of which it cannot be told
    record Marks(RoaringBitmap erased, RoaringBitmap unknown) {
        Marks() {
            this(new RoaringBitmap(), new RoaringBitmap());
        }

        /// What two versions together tell of one part.
        Marks joined(Marks other) {
            return equals(other)
                    ? this
                    : new Marks(RoaringBitmap.or(erased, other.erased), RoaringBitmap.and(unknown, other.unknown));
        }

        boolean isEmpty() {
            return erased.isEmpty() && unknown.isEmpty();
        }
    }

    /// @param columns those that it reads
    record Filter(String sql, Set<String> columns) {}

    /// A table's trace, and its versions with the newest first.
    record Source(RowTrace trace, Supplier<Stream<StoredVersion>> history) {}

    /// Gives nothing if it cannot tell for any row.
    private interface Finder {
        Optional<Marks> find(StoredVersion version, SourceVersion.Part part);
    }

    private final @Nullable Filter filter;
    private final Finder finder;
    private final Execution execution;
    private final Map<Object, Marks> known = new HashMap<>();

    /// Whether it goes by a column such as `_rowid`, whose values a clone gives to other rows too.
    private boolean bySystemColumn;

    private RowTrace(@Nullable Filter filter, Finder finder, Execution execution) {
        this.filter = filter;
        this.finder = finder;
        this.execution = execution;
    }

    /// For the table that a filter is meant for.
    static RowTrace byFilter(String sql, Supplier<Stream<StoredVersion>> history, Execution execution) {
        StoredVersion latest = history.get().findFirst().orElseThrow();
        var filter = new Filter(sql, latest.columnsOf(sql));
        RowTrace trace = withEarlierCopies(byFilter(filter, execution), history, execution);
        trace.bySystemColumn = !has(latest, filter.columns);
        return trace;
    }

    private static RowTrace withEarlierCopies(
            RowTrace matches, Supplier<Stream<StoredVersion>> history, Execution execution) {
        Map<String, RoaringBitmap> earlier = EarlierCopies.find(new Source(matches, history), execution);
        if (earlier.isEmpty()) {
            return matches;
        }
        // The filter would miss those copies in other tables too, so it is not passed on.
        Finder finder = (version, part) -> {
            Marks found = matches.of(version, part);
            RoaringBitmap copies = earlier.getOrDefault(EarlierCopies.key(version, part), new RoaringBitmap());
            return Optional.of(new Marks(RoaringBitmap.or(found.erased, copies), found.unknown));
        };
        return new RowTrace(null, finder, execution);
    }

    /// For a table that was made from the source.
    static RowTrace following(
            Derivations.Derivative made,
            StoredVersion latest,
            Source source,
            Derivatives derivatives,
            Execution execution) {
        Optional<Filter> filter = Optional.ofNullable(source.trace.filter).filter(_ -> made.current());
        if (made.way() == Derivations.Way.CREATE) {
            return byCopied(source, made.copied(), execution);
        }
        if (made.way() != Derivations.Way.REFRESH) {
            return filter.filter(same -> has(latest, same.columns))
                    .map(same -> byFilter(same, execution))
                    .orElseGet(() -> byValues(source, execution));
        }
        Derivatives.ViewSource view = Optional.of(made)
                .filter(Derivations.Derivative::current)
                .flatMap(_ -> source.history.get().findFirst())
                .flatMap(version -> derivatives.sourceOf(made.id(), version))
                .orElse(null);
        if (view == null) {
            return new RowTrace(null, (_, _) -> Optional.empty(), execution);
        }
        return filter.filter(same -> !view.redefined() && view.copies().containsAll(same.columns))
                .map(same -> byFilter(same, execution))
                .orElseGet(() -> byOrigin(source, view.inputs(), execution));
    }

    /// Where one of its columns is gone, a quoted name could pass for a string.
    private static RowTrace byFilter(Filter filter, Execution execution) {
        Finder finder = (version, part) -> Optional.of(filter.sql)
                .filter(sql -> version.columnsOf(sql).equals(filter.columns))
                .map(sql -> new Marks(version.matching(part, sql, execution), new RoaringBitmap()));
        return new RowTrace(filter, finder, execution);
    }

    /// For a view that reads these columns of its source: a row is what the row in its [Origins] is.
    private static RowTrace byOrigin(Source source, List<String> inputs, Execution execution) {
        Supplier<Map<Long, Marks>> byPart = once(() -> {
            var marks = new HashMap<Long, Marks>();
            source.history.get().filter(version -> has(version, inputs)).forEach(version -> {
                for (SourceVersion.Part part : version.parts(inputs)) {
                    marks.merge(part.id(), source.trace.of(version, part), Marks::joined);
                }
            });
            return marks;
        });
        Finder finder = (view, fragment) -> {
            var marks = new Marks();
            Origins.forEach(view, view.undeleted(fragment), execution, origin -> {
                Marks there = byPart.get().get(origin.part());
                if (there == null || there.unknown.contains(origin.position())) {
                    marks.unknown.add(RowAddress.offset(origin.address()));
                } else if (there.erased.contains(origin.position())) {
                    marks.erased.add(RowAddress.offset(origin.address()));
                }
            });
            return Optional.of(marks);
        };
        return new RowTrace(null, finder, execution);
    }

    /// For a copy of some columns: a row is what the source's row with the same values is.
    private static RowTrace byValues(Source source, Execution execution) {
        return byValues(source, Origins::otherColumns, execution);
    }

    /// For a table that a query made. Its other columns may have the source's names, but not the source's values.
    private static RowTrace byCopied(Source source, @Nullable List<String> copied, Execution execution) {
        if (copied == null || copied.isEmpty()) {
            return new RowTrace(null, (_, _) -> Optional.ofNullable(copied).map(_ -> new Marks()), execution);
        }
        Finder finder = byValues(source, _ -> copied, execution).finder;
        return new RowTrace(
                null, (copy, part) -> has(copy, copied) ? finder.find(copy, part) : Optional.empty(), execution);
    }

    private static RowTrace byValues(
            Source source, Function<StoredVersion, List<String>> compared, Execution execution) {
        var byColumns = new HashMap<List<String>, RowDigests>();
        Finder finder = (copy, part) -> {
            List<String> columns = compared.apply(copy);
            RowDigests digests = byColumns.computeIfAbsent(columns, _ -> RowDigests.of(source, columns, execution));
            var marks = new Marks();
            RowDigests.forEach(copy, part, columns, execution, (position, digest) -> {
                switch (digests.fateOf(digest)) {
                    case GOES -> marks.erased.add(position);
                    case UNKNOWN -> marks.unknown.add(position);
                    case STAYS -> {}
                }
            });
            return Optional.of(marks);
        };
        return new RowTrace(null, finder, execution);
    }

    /// For a clone, which mostly shares its source's trace.
    static RowTrace inClone(Source source, Execution execution) {
        if (!source.trace.bySystemColumn) {
            return source.trace;
        }
        Set<String> lent = source.history
                .get()
                .flatMap(version -> version.parts(List.of()).stream().map(part -> EarlierCopies.key(version, part)))
                .collect(Collectors.toSet());
        RowTrace own = byValues(source, execution);
        var trace = new RowTrace(
                null,
                (clone, part) -> Optional.of(
                        (lent.contains(EarlierCopies.key(clone, part)) ? source.trace : own).of(clone, part)),
                execution);
        trace.bySystemColumn = true;
        return trace;
    }

    static boolean has(StoredVersion version, Collection<String> columns) {
        return version.schema().getFields().stream()
                .map(Field::getName)
                .toList()
                .containsAll(columns);
    }

    private static <T> Supplier<T> once(Supplier<T> make) {
        var made = new HashMap<Boolean, T>();
        return () -> made.computeIfAbsent(true, _ -> make.get());
    }

    Marks of(StoredVersion version, SourceVersion.Part part) {
        execution.cancellation().check();
        return known.computeIfAbsent(
                version.contentOf(part),
                _ -> find(version, part)
                        .orElseGet(() ->
                                new Marks(new RoaringBitmap(), version.live(version.undeleted(part), execution))));
    }

    private Optional<Marks> find(StoredVersion version, SourceVersion.Part part) {
        try {
            return finder.find(version, part);
        } catch (MonodonException e) {
            // The trace does not apply to this version.
            e.rethrowUnless(ErrorCode.INVALID_INPUT, ErrorCode.COLUMN_NOT_FOUND, ErrorCode.UNSUPPORTED);
            return Optional.empty();
        }
    }

    /// Whether a version's files may hold an erased row.
    boolean touches(StoredVersion version) {
        return version.parts(List.of()).stream()
                .anyMatch(part -> !of(version, part).isEmpty());
    }

    /// The marked rows of a part that are not deleted.
    Marks live(StoredVersion version, SourceVersion.Part part) {
        Marks marks = of(version, part);
        if (marks.isEmpty()) {
            return marks;
        }
        RoaringBitmap live = version.live(part, execution);
        return new Marks(RoaringBitmap.and(marks.erased, live), RoaringBitmap.and(marks.unknown, live));
    }

    /// How many of a version's live rows are of one kind.
    long count(StoredVersion version, Function<Marks, RoaringBitmap> kind) {
        return version.parts(List.of()).stream()
                .mapToLong(part -> kind.apply(live(version, part)).getLongCardinality())
                .sum();
    }
}
