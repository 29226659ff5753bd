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

/// Where one version of a table has a vector for a text, by the text's fingerprint. It is a hash table with open
/// addressing, since it may hold all of a table's rows.
public final class KnownVectors implements Serializable {
    private static final long serialVersionUID = 1;

    private final long version;
    private final String column;
    private final @Nullable String staged;
    private final ModelIdentity identity;

    /// Pairs of a fingerprint and an address. A fingerprint of 0 marks a free slot.
    private long[] slots = new long[16];

    private int size;

    /// @param staged the [Staging] table that has them, or null for the table itself
    public KnownVectors(@Nullable String staged, long version, String column, ModelIdentity identity) {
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
        int slot = slot(fingerprint);
        if (fingerprint == 0 || slots[slot] != 0) {
            return;
        }
        slots[slot] = fingerprint;
        slots[slot + 1] = address;
        if (++size > slots.length / 3) {
            long[] old = slots;
            slots = new long[Math.multiplyExact(old.length, 2)];
            size = 0;
            for (int i = 0; i < old.length; i += 2) {
                add(old[i], old[i + 1]);
            }
        }
    }

    private int slot(long fingerprint) {
        int slot = (int) fingerprint & (slots.length - 2);
        while (slots[slot] != 0 && slots[slot] != fingerprint) {
            slot = (slot + 2) & (slots.length - 2);
        }
        return slot;
    }

    /// The vectors that are known for these fingerprints.
    private Map<Long, float[]> read(Dataset view, long[] fingerprints, Execution execution) {
        long[] found = Arrays.stream(fingerprints)
                .filter(each -> slots[slot(each)] != 0)
                .distinct()
                .toArray();
        var vectors = new HashMap<Long, float[]>();
        if (found.length == 0) {
            return vectors;
        }
        Snapshot read = view.at(version);
        Hits hits =
                Hits.of(Arrays.stream(found).map(each -> slots[slot(each) + 1]).toArray());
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
