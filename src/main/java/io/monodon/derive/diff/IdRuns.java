package io.monodon.derive.diff;

import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.lance.table.rowids.Runs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/// Matches Lance rows by their ids, a run at a time, so that compacting a million rows costs as much as moving one.
final class IdRuns {
    /// Consecutive rows with consecutive ids.
    ///
    /// @param old whether they say that they were last changed before the two versions parted
    record Run(long id, long address, int length, boolean old) {
        private Run skip(long rows) {
            return new Run(id + rows, address + rows, length - (int) rows, old);
        }
    }

    /// The first `length` rows of two runs, which have the same ids.
    record Overlap(Run before, Run after, int length) {}

    private IdRuns() {}

    /// The runs among some rows, in the order of their ids.
    ///
    /// @param idLimit ids from here on are left out
    /// @param parted the last version that the two share
    static List<Run> of(Snapshot snapshot, Places places, long idLimit, long parted) {
        var runs = new ArrayList<Run>();
        places.byPart().forEach((number, rows) -> {
            TableFragment fragment = snapshot.fragment(number);
            Runs ids = snapshot.rowIds(fragment);
            Runs versions = snapshot.updatedAt(fragment);
            int idRun = 0;
            int versionRun = 0;
            long gap = 0;
            for (int start = rows.first(); start >= 0; ) {
                while (ids.start(idRun + 1) <= start) {
                    idRun++;
                }
                while (versions.start(versionRun + 1) <= start) {
                    versionRun++;
                }
                gap = gap > start ? gap : rows.nextAbsentValue(start);
                int end = (int) Math.min(gap, Math.min(ids.start(idRun + 1), versions.start(versionRun + 1)));
                long id = ids.first(idRun) + start - ids.start(idRun);
                if (id < idLimit) {
                    runs.add(new Run(
                            id,
                            RowAddress.of(number, start),
                            (int) Math.min(end - start, idLimit - id),
                            versions.first(versionRun) <= parted));
                }
                start = (int) rows.nextValue(end);
            }
        });
        runs.sort(Comparator.comparingLong(Run::id));
        return runs;
    }

    static List<Overlap> overlaps(List<Run> before, List<Run> after) {
        var found = new ArrayList<Overlap>();
        var left = new ArrayDeque<>(before);
        var right = new ArrayDeque<>(after);
        while (!left.isEmpty() && !right.isEmpty()) {
            Run one = left.getFirst();
            Run other = right.getFirst();
            if (one.id == other.id) {
                int length = Math.min(one.length, other.length);
                found.add(new Overlap(one, other, length));
                advance(left, length);
                advance(right, length);
            } else {
                advance(one.id < other.id ? left : right, Math.abs(one.id - other.id));
            }
        }
        return found;
    }

    private static void advance(Deque<Run> runs, long rows) {
        Run first = runs.removeFirst();
        if (rows < first.length) {
            runs.addFirst(first.skip(rows));
        }
    }
}
