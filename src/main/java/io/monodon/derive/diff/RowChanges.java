package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.derive.source.Fingerprints;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The changes to the selected rows of a table. They are matched already, and compared as they are read.
public record RowChanges(Matching matching, Selection selection, Execution execution) {
    public record Counts(long inserted, long updated, long deleted) {}

    /// Takes an updated row's addresses in both versions.
    public interface Update {
        void accept(long before, long after);
    }

    /// @param shown some of the selection's columns
    /// @param start 0, or the [ChangeStream#rest] of a stream with the same [#fingerprint]
    /// @param limit the most rows, but at least 2
    public ChangeStream read(List<String> shown, long start, long limit) {
        return new ChangeStream(matching, selection, shown, start, limit, execution);
    }

    /// Differs if a position may mean another candidate, as it can once the versions between have expired.
    public long fingerprint() {
        return Fingerprints.of(describe(matching.gone()), matching.suspects(), describe(matching.added()));
    }

    private static List<String> describe(Places places) {
        return places.byPart().entrySet().stream()
                .map(part -> part.getKey() + ":" + part.getValue().getCardinality())
                .toList();
    }

    public Counts count() {
        // Without a filter, an unmatched row need not be read.
        boolean all = selection.keepsAll();
        Matching unknown = all ? matching.with(new Places(), matching.matches(), new Places()) : matching;
        try (var rows = new ChangeStream(unknown, selection, List.of(), 0, Long.MAX_VALUE, execution)) {
            Batches.forEach(rows, _ -> {});
            return new Counts(
                    all ? matching.added().count() : rows.count(ChangeType.INSERT),
                    rows.count(ChangeType.UPDATE_AFTER),
                    all ? matching.gone().count() : rows.count(ChangeType.DELETE));
        }
    }

    /// The first few inserts, updates and deletes.
    public BatchStream sample(List<String> shown, int each) {
        var none = new Places();
        var streams = new ArrayDeque<>(List.of(
                new ChangeStream(
                        matching.with(none, List.of(), matching.added()), selection, shown, 0, each, execution),
                new ChangeStream(
                        matching.with(none, matching.matches(), none), selection, shown, 0, 2L * each, execution),
                new ChangeStream(
                        matching.with(matching.gone(), List.of(), none), selection, shown, 0, each, execution)));
        Supplier<@Nullable Batch> next = () -> {
            for (; !streams.isEmpty(); streams.remove().close()) {
                Batch rows = streams.element().next();
                if (rows != null) {
                    return rows;
                }
            }
            return null;
        };
        return Batches.stream(streams.element().schema(), next, () -> streams.forEach(BatchStream::close));
    }

    /// Shows each matched row that differs, whatever the filter.
    public void forEachUpdate(Update action) {
        var suspects = new Suspects(matching, selection.read(), 0, execution);
        for (Suspects.Chunk next = suspects.next(); next != null; next = suspects.next()) {
            Suspects.Chunk chunk = next;
            try (Suspects.Values values = suspects.read(chunk)) {
                values.differing(chunk.columns()).stream()
                        .forEach(row -> action.accept(chunk.before()[row], chunk.after()[row]));
            }
        }
    }
}
