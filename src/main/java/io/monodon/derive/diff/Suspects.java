package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.arrow.RowKeys;
import io.monodon.base.Execution;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The matched rows that may differ, in chunks that make batches of a good size.
final class Suspects {
    /// Each row's addresses in both versions.
    record Chunk(long[] before, long[] after, List<String> columns) {}

    /// Some columns of a chunk's rows in both versions.
    record Values(Batch before, Batch after) implements AutoCloseable {
        /// The rows that differ in one of these columns.
        BitSet differing(List<String> columns) {
            var one = new RowKeys(columns.stream().map(before::column).toList());
            var other = new RowKeys(columns.stream().map(after::column).toList());
            var rows = new BitSet();
            for (int row = 0; row < before.rowCount() && !columns.isEmpty(); row++) {
                rows.set(row, !one.of(row).equals(other.of(row)));
            }
            return rows;
        }

        @Override
        public void close() {
            before.close();
            after.close();
        }
    }

    private final Matching matching;
    private final List<String> read;
    private final Execution execution;
    private final List<Match> matches;
    private final Map<Long, Integer> stepsBefore = new HashMap<>();
    private final Map<Long, Integer> stepsAfter = new HashMap<>();
    private int index;
    private long taken;

    /// @param read the most columns that will be read
    /// @param skipped how many rows to leave out first
    Suspects(Matching matching, List<String> read, long skipped, Execution execution) {
        this.matching = matching;
        this.read = read;
        this.execution = execution;
        matches = matching.matches().stream()
                .filter(match -> !match.suspects().isEmpty())
                .toList();
        taken = skipped;
        while (index < matches.size() && taken >= matches.get(index).length()) {
            taken -= matches.get(index++).length();
        }
    }

    @Nullable
    Chunk next() {
        if (index == matches.size()) {
            return null;
        }
        execution.cancellation().check();
        List<String> columns = matches.get(index).suspects();
        LongStream.Builder before = LongStream.builder();
        LongStream.Builder after = LongStream.builder();
        int most = Integer.MAX_VALUE;
        for (int rows = 0;
                index < matches.size() && matches.get(index).suspects().equals(columns); ) {
            Match match = matches.get(index);
            most = Math.min(most, step(stepsBefore, matching.before(), match.before()));
            most = Math.min(most, step(stepsAfter, matching.after(), match.after()));
            for (; taken < match.length() && rows < most; taken++, rows++) {
                before.add(match.before() + taken);
                after.add(match.after() + taken);
            }
            if (taken < match.length()) {
                break;
            }
            index++;
            taken = 0;
        }
        return new Chunk(before.build().toArray(), after.build().toArray(), columns);
    }

    private int step(Map<Long, Integer> known, VersionRows rows, long address) {
        return known.computeIfAbsent(RowAddress.fragmentId(address), part -> rows.step(part, read));
    }

    Values read(Chunk chunk) {
        Batch before = matching.before().take(chunk.before, chunk.columns, execution);
        try {
            return new Values(before, matching.after().take(chunk.after, chunk.columns, execution));
        } catch (RuntimeException | Error e) {
            before.close();
            throw e;
        }
    }
}
