package io.monodon.lance.dataset.edit;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Batch;
import io.monodon.arrow.RowKeys;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongConsumer;
import org.apache.arrow.vector.FieldVector;

/// The keys of some source rows, and the addresses of the table's rows that have them.
final class KeyMatches {
    /// What the hash table takes for a row, besides the bytes of its key.
    static final int BYTES_PER_KEY = 100;

    private final Map<ByteString, Integer> rowsByKey = new HashMap<>();
    private final boolean unique;
    /// For each source row, 1 + the index of its latest match, or 0. Each match links to the one before in the same
    /// way.
    private final int[] latest;
    private int[] earlier = new int[16];
    private long[] addresses = new long[16];
    private int sourceRows;
    private int matches;

    /// With `unique`, a key that comes twice is refused, since either row might be the one meant.
    KeyMatches(int rowCount, boolean unique) {
        latest = new int[rowCount];
        this.unique = unique;
    }

    void addSource(Batch keys, List<Expr.Column> columns) {
        var rowKeys = new RowKeys(keys.columns());
        for (int row = 0; row < keys.rowCount(); row++, sourceRows++) {
            if (!rowKeys.hasNull(row) && rowsByKey.put(rowKeys.of(row), sourceRows) != null && unique) {
                var key = new StringJoiner(", ");
                for (int i = 0; i < columns.size(); i++) {
                    key.add(Sql.describe(columns.get(i)) + " = "
                            + Sql.describe(Sql.constants(keys.column(i)).get(row)));
                }
                throw ErrorCode.INVALID_INPUT.error("The data has the key (" + key + ") more than once");
            }
        }
    }

    /// Notes which of the table's rows match, and returns those that do not.
    BitSet addTarget(List<FieldVector> keys, long[] rows) {
        var rowKeys = new RowKeys(keys);
        var unmatched = new BitSet();
        for (int row = 0; row < rows.length; row++) {
            Integer sourceRow = rowsByKey.get(rowKeys.of(row));
            if (sourceRow == null) {
                unmatched.set(row);
                continue;
            }
            if (matches == addresses.length) {
                addresses = Arrays.copyOf(addresses, 2 * matches);
                earlier = Arrays.copyOf(earlier, 2 * matches);
            }
            addresses[matches] = rows[row];
            earlier[matches] = latest[sourceRow];
            latest[sourceRow] = ++matches;
        }
        return unmatched;
    }

    boolean isMatched(int sourceRow) {
        return latest[sourceRow] != 0;
    }

    void forEachMatch(int sourceRow, LongConsumer address) {
        for (int match = latest[sourceRow]; match != 0; match = earlier[match - 1]) {
            address.accept(addresses[match - 1]);
        }
    }
}
