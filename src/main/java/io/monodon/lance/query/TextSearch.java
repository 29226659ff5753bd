package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.index.text.Scores;
import io.monodon.lance.index.text.TextPlan;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The `k` allowed rows that score best for a full-text query, best first. Ties go to the lower row id.
final class TextSearch extends RowSource {
    private final Snapshot snapshot;
    private final TextPlan plan;
    private final long k;
    private final @Nullable RowSource prefilter;
    private boolean done;

    TextSearch(Snapshot snapshot, TextQuery query, long k, @Nullable RowSource prefilter, Execution execution) {
        super(Stream.ofNullable(prefilter).toList());
        this.snapshot = snapshot;
        this.k = k;
        this.prefilter = prefilter;
        plan = new TextPlan(query, snapshot, execution);
    }

    @Override
    @Nullable
    Hits produce() {
        if (done || k == 0) {
            return null;
        }
        done = true;
        Scores scores = plan.run(
                k > Nearest.MAX_RESULTS ? Long.MAX_VALUE : k,
                prefilter == null ? _ -> true : new AllowedRows(prefilter).test());
        if (Math.min(k, scores.size()) > Nearest.MAX_RESULTS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The search finds more than the limit of " + Nearest.MAX_RESULTS + " rows; set a lower k");
        }
        var best = new TopK((int) Math.min(k, scores.size()));
        for (int i = 0; i < scores.size(); i++) {
            if (!(-scores.values()[i] > best.bar())) {
                best.offer(-scores.values()[i], rowId(scores.rows()[i]), scores.rows()[i]);
            }
        }
        return Hits.scored(best, SystemColumns.SCORE);
    }

    private long rowId(long address) {
        return snapshot.manifest().stableRowIds()
                ? snapshot.rowIds(snapshot.fragment(RowAddress.fragmentId(address)))
                        .get(RowAddress.offset(address))
                : address;
    }

    @Override
    String describe() {
        return "TextSearch: indexes=" + plan.describe() + (k == Long.MAX_VALUE ? "" : ", k=" + k);
    }
}
