package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.kernel.TopK;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The rows of a vector search and of a text search, by their fused score. Ties go to the lower address.
final class Fuse extends RowSource {
    private final RowSource byVector;
    private final RowSource byText;
    private final Fusion fusion;
    private boolean done;

    Fuse(RowSource byVector, RowSource byText, Fusion fusion) {
        super(List.of(byVector, byText));
        this.byVector = byVector;
        this.byText = byText;
        this.fusion = fusion;
    }

    @Override
    @Nullable
    Hits produce() {
        if (done) {
            return null;
        }
        done = true;
        var scores = new HashMap<Long, Double>();
        add(byVector, fusion.vectorWeight(), scores);
        add(byText, 1 - fusion.vectorWeight(), scores);
        var best = new TopK(scores.size());
        scores.forEach((address, score) -> best.offer(-score.floatValue(), address, address));
        return Hits.scored(best, SystemColumns.RELEVANCE);
    }

    private void add(RowSource ranking, double weight, Map<Long, Double> scores) {
        var pieces = new ArrayList<Hits>();
        for (Hits hits = ranking.next(); hits != null; hits = ranking.next()) {
            pieces.add(hits);
        }
        long[] addresses = pieces.stream()
                .flatMapToLong(hits -> Arrays.stream(hits.addresses()))
                .toArray();
        FloatBuffer measures = FloatBuffer.allocate(addresses.length);
        pieces.forEach(hits -> measures.put(requireNonNull(hits.distances())));
        double[] shares = fusion.shares(measures.array());
        for (int rank = 0; rank < addresses.length; rank++) {
            scores.merge(addresses[rank], weight * shares[rank], Double::sum);
        }
    }

    @Override
    String describe() {
        return "Fuse: method=%s, vector_weight=%s"
                .formatted(fusion.method().name().toLowerCase(Locale.ROOT), fusion.vectorWeight());
    }
}
