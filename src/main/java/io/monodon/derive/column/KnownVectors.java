package io.monodon.derive.column;

import io.monodon.arrow.Slots;
import io.monodon.base.Execution;
import io.monodon.derive.source.Fingerprints;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.table.Snapshot;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.ModelIdentity;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// Where one version of a table has a vector for a text, by the text's fingerprint.
public final class KnownVectors implements Serializable {
    private static final long serialVersionUID = 1;

    private final long version;
    private final String column;
    private final @Nullable String staged;
    private final ModelIdentity identity;

    private final FingerprintTable addresses;

    /// @param staged the [Staging] table that has them, or null for the table itself
    public KnownVectors(@Nullable String staged, long version, String column, ModelIdentity identity) {
        this(staged, version, column, identity, new FingerprintTable());
    }

    private KnownVectors(
            @Nullable String staged, long version, String column, ModelIdentity identity, FingerprintTable addresses) {
        this.addresses = addresses;
        this.staged = staged;
        this.identity = identity;
        this.version = version;
        this.column = column;
    }

    /// The vector of each of these texts that one of the places has from a model that agrees with this one, or null.
    public static IntFunction<float @Nullable []> find(
            List<KnownVectors> places,
            Dataset table,
            EmbeddingModel model,
            FieldVector column,
            long[] fingerprints,
            Execution execution) {
        var texts = new Slots(column);
        var vectors = new float[fingerprints.length][];
        for (KnownVectors place : places) {
            boolean same = place.identity.equals(model.identity());
            Map<Long, float[]> found = place.read(Staging.open(table, place.staged), fingerprints, execution);
            for (int row = 0; row < vectors.length; row++) {
                float[] vector = found.get(fingerprints[row]);
                if (vector != null && (same || model.agreesWith(place.identity, texts.text(row)))) {
                    vectors[row] = vector;
                }
            }
        }
        return row -> vectors[row];
    }

    /// Whether any of these vectors may do for a model.
    public boolean suits(EmbeddingModel model) {
        return model.agreesWith(identity, "");
    }

    /// Each row's fingerprint, or 0 for a null.
    public static long[] fingerprints(FieldVector column) {
        var texts = new Slots(column);
        return IntStream.range(0, texts.count())
                .mapToLong(row -> texts.isNull(row)
                        ? 0
                        : Fingerprints.ofBytes(texts.bytes(row).asByteBuffer()))
                .toArray();
    }

    public void add(long fingerprint, long address) {
        addresses.add(fingerprint, address);
    }

    /// These vectors in a later version, which has only gained rows. It takes the place of this.
    public KnownVectors at(long later) {
        return new KnownVectors(staged, later, column, identity, addresses);
    }

    /// The vectors that are known for these fingerprints.
    private Map<Long, float[]> read(Dataset view, long[] fingerprints, Execution execution) {
        long[] found =
                Arrays.stream(fingerprints).filter(addresses::has).distinct().toArray();
        var vectors = new HashMap<Long, float[]>();
        if (found.length == 0) {
            return vectors;
        }
        Snapshot read = view.at(version);
        Hits hits = Hits.of(Arrays.stream(found).map(addresses::get).toArray());
        var stored = new Expr.Column(read.field(column).toArrow());
        PrimitiveIterator.OfLong keys = Arrays.stream(found).iterator();
        try (var lookups = new Lookups(hits, List.of(stored), read, execution)) {
            lookups.forEach(lookup -> {
                var lists = new Slots(lookup.column(column));
                MemorySegment items = lists.children().getFirst().data();
                long bytes = (long) lists.width() * Float.BYTES;
                for (int row = 0; row < lookup.size(); row++) {
                    long key = keys.nextLong();
                    if (!lists.isNull(row)) {
                        vectors.put(key, items.asSlice(row * bytes, bytes).toArray(ValueLayout.JAVA_FLOAT_UNALIGNED));
                    }
                }
            });
        }
        return vectors;
    }
}
