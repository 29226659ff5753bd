package io.monodon.derive.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.derive.column.Embedder;
import io.monodon.derive.column.FingerprintTable;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.source.Fingerprints;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A model that embeds only the texts for which a view has no vector. It saves the new vectors in a [Staging] table,
/// where the rest of this refresh finds them, or the next if this one fails.
final class ReusingModel implements EmbeddingModel {
    private static final Field TEXT = Field.notNullable("text", new ArrowType.Int(64, true));
    private static final String VECTOR = "vector";

    private final EmbeddingModel model;
    private final Dataset view;
    private final List<KnownVectors> earlier;
    private final Execution execution;
    private final String staging;
    private final Schema schema;
    private final Set<Long> fragments = new HashSet<>();
    private final FingerprintTable textsByVector = new FingerprintTable();
    private KnownVectors saved;

    ReusingModel(EmbeddingModel model, Dataset view, List<KnownVectors> known, Execution execution) {
        this.model = model;
        this.view = view;
        this.execution = execution;
        earlier = known.stream().filter(place -> place.suits(model)).toList();
        staging = ViewWork.stagingName(VECTOR, model.identity());
        schema = new Schema(List.of(TEXT, EmbeddingModels.vectors(VECTOR, model.dimension(), Map.of())));
        saved = new KnownVectors(staging, 0, VECTOR, model.identity());
        Staging.ensure(view, staging, schema, execution);
        note(Staging.open(view, staging).latest(Long.MAX_VALUE));
    }

    private void note(Snapshot staged) {
        var rows = new LanceVersion(staged);
        List<String> texts = List.of(TEXT.getName());
        for (SourceVersion.Part part : rows.parts(texts)) {
            if (fragments.add(part.fragmentId())) {
                rows.readAll(part, texts, execution, (offsets, batch) -> {
                    var column = new Slots(batch.column(0));
                    for (int row = 0; row < offsets.length; row++) {
                        saved.add(column.integer(row), RowAddress.of(part.fragmentId(), offsets[row]));
                    }
                });
            }
        }
        saved = saved.at(staged.version());
    }

    @Override
    public ModelIdentity identity() {
        return model.identity();
    }

    /// One call runs at a time, so that two with the same text do not both embed it.
    @Override
    public synchronized List<Answer> embed(List<String> texts, Cancellation cancellation) {
        List<String> distinct = texts.stream().distinct().toList();
        var answers = new HashMap<String, Answer>();
        try (FieldVector column = Vectors.bytes(
                Field.nullable("text", ArrowType.LargeUtf8.INSTANCE),
                distinct.stream().map(text -> text.getBytes(UTF_8)).toList(),
                execution.allocator())) {
            long[] fingerprints = KnownVectors.fingerprints(column);
            List<KnownVectors> places =
                    Stream.concat(Stream.of(saved), earlier.stream()).toList();
            IntFunction<float @Nullable []> known =
                    KnownVectors.find(places, view, model, column, fingerprints, execution);
            List<Integer> missing = IntStream.range(0, distinct.size())
                    .filter(row -> known.apply(row) == null)
                    .boxed()
                    .toList();
            Iterator<Answer> fresh = model.embed(
                            missing.stream().map(distinct::get).toList(), cancellation)
                    .iterator();
            var made = new LinkedHashMap<Long, float[]>();
            for (int row = 0; row < fingerprints.length; row++) {
                float[] found = known.apply(row);
                Answer answer = found == null ? fresh.next() : new Embedded(found);
                answers.put(distinct.get(row), answer);
                if (answer instanceof Embedded(float[] vector)) {
                    textsByVector.add(fingerprint(MemorySegment.ofArray(vector)), fingerprints[row]);
                    if (found == null) {
                        made.put(fingerprints[row], vector);
                    }
                }
            }
            save(made);
        }
        return texts.stream().map(text -> requireNonNull(answers.get(text))).toList();
    }

    private void save(Map<Long, float[]> vectors) {
        if (vectors.isEmpty()) {
            return;
        }
        List<Long> texts = List.copyOf(vectors.keySet());
        Batch batch = Batches.build(
                2,
                texts.size(),
                i -> i == 0
                        ? Vectors.integers(TEXT, texts.size(), texts::get, execution.allocator())
                        : Embedder.column(
                                schema.getFields().get(i), vectors.values().toArray(float[][]::new), execution));
        try (BatchStream rows = Batches.stream(schema, List.of(batch))) {
            note(Appends.run(Staging.open(view, staging), rows, execution).snapshot());
        }
    }

    private static long fingerprint(MemorySegment floats) {
        return Fingerprints.ofBytes(ByteBuffer.wrap(floats.toArray(ValueLayout.JAVA_BYTE)));
    }

    /// For each row of a column of vectors, the fingerprint of the text that this gave it for, or else 0.
    synchronized long[] textsOf(FieldVector column) {
        var lists = new Slots(column);
        MemorySegment items = lists.children().getFirst().data();
        long bytes = (long) lists.width() * Float.BYTES;
        return IntStream.range(0, lists.count())
                .mapToLong(row ->
                        lists.isNull(row) ? 0 : textsByVector.get(fingerprint(items.asSlice(row * bytes, bytes))))
                .toArray();
    }

    void deleteSaved() {
        Staging.delete(view, staging);
    }
}
