package io.monodon.derive.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.source.Fingerprints;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.models.ModelIdentity;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The column in which each row of a view says where it came from. It holds little-endian numbers of 64 bits: the id
/// of a [SourceVersion.Part], the position there, and a fingerprint of the text of each embedding.
public final class Origins {
    public static final String COLUMN = ViewColumns.ORIGINS;

    /// The keys, in its metadata, of the definition's revision and of the embeddings' names, which hold no dot.
    private static final String REVISION = "monodon:view-revision";

    private static final String EMBEDDINGS = "monodon:view-embeddings";

    private static final ValueLayout.OfLong NUMBER = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int BEFORE_TEXTS = 2;

    private static final long CACHE_BYTES = 32 << 20;

    /// What each fragment of a view holds, by its fingerprint, so that a small refresh need not read them all.
    private final Cache<Long, Map<Long, RoaringBitmap>> summaries = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<Long, Map<Long, RoaringBitmap>>weigher((_, parts) -> parts.values().stream()
                    .mapToInt(rows -> 200 + rows.getSizeInBytes())
                    .sum())
            .build();

    static Field field(List<Field> embeddings, long revision) {
        Map<String, String> metadata = Map.of(
                REVISION, Long.toString(revision),
                EMBEDDINGS, embeddings.stream().map(Field::getName).collect(Collectors.joining(".")));
        return new Field(COLUMN, new FieldType(false, type(embeddings.size()), null, metadata), List.of());
    }

    private static ArrowType type(int embeddings) {
        return new ArrowType.FixedSizeBinary((BEFORE_TEXTS + embeddings) * Long.BYTES);
    }

    /// The names of a version's columns, without this one.
    public static List<String> otherColumns(SourceVersion version) {
        return version.schema().getFields().stream()
                .map(Field::getName)
                .filter(name -> !name.equals(COLUMN))
                .toList();
    }

    /// Whether a version of a view was derived by this revision of its query.
    public static boolean isOf(Snapshot view, long revision) {
        return view.schema()
                .find(COLUMN)
                .filter(field -> field.metadata().getOrDefault(REVISION, "0").equals(Long.toString(revision)))
                .isPresent();
    }

    /// The columns whose texts have fingerprints here, in their order; none if they cannot all be found.
    public static List<LanceField> embeddings(Snapshot view) {
        List<LanceField> defined = ViewColumns.defined(view.schema());
        if (defined.isEmpty()) {
            return List.of();
        }
        String names = defined.getLast().metadata().get(EMBEDDINGS);
        List<LanceField> found = defined.stream()
                .filter(field -> names == null
                        ? field.metadata().containsKey(ModelIdentity.NAME)
                        : List.of(names.split("\\.", -1)).contains(field.name()))
                .toList();
        return defined.getLast().toArrow().getType().equals(type(found.size())) ? found : List.of();
    }

    /// Where a version of a view has the vectors of each of its embeddings.
    List<KnownVectors> vectors(Snapshot view, @Nullable String staged, Execution execution) {
        var known = new HashMap<Integer, KnownVectors>();
        List<LanceField> columns = embeddings(view);
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i).toArrow();
            Optional<ModelIdentity> identity = ModelIdentity.of(column);
            if (identity.isPresent()) {
                known.put(i, new KnownVectors(staged, view.version(), column.getName(), identity.get()));
            }
        }
        if (!known.isEmpty()) {
            forEachOther(
                    view,
                    Map.of(),
                    execution,
                    origin -> known.forEach((i, place) -> place.add(origin.text(i), origin.address())));
        }
        return List.copyOf(known.values());
    }

    /// @param texts for each embedding, each row's fingerprint
    static FieldVector vector(long part, int[] positions, List<long[]> texts, BufferAllocator allocator) {
        return Vectors.build(Field.notNullable(COLUMN, type(texts.size())), allocator, target -> {
            try (var filler = new Filler(target, positions.length)) {
                filler.bitmap();
                MemorySegment numbers = filler.values();
                long at = 0;
                for (int row = 0; row < positions.length; row++) {
                    numbers.setAtIndex(NUMBER, at++, part);
                    numbers.setAtIndex(NUMBER, at++, positions[row]);
                    for (long[] fingerprints : texts) {
                        numbers.setAtIndex(NUMBER, at++, fingerprints[row]);
                    }
                }
                filler.finish();
            }
        });
    }

    /// One row's origin, which is valid only while it is shown.
    public record Origin(long address, MemorySegment numbers, long first) {
        public long part() {
            return numbers.getAtIndex(NUMBER, first);
        }

        public int position() {
            return (int) numbers.getAtIndex(NUMBER, first + 1);
        }

        void moveTo(long part, int position) {
            numbers.setAtIndex(NUMBER, first, part);
            numbers.setAtIndex(NUMBER, first + 1, position);
        }

        long text(int embedding) {
            return numbers.getAtIndex(NUMBER, first + BEFORE_TEXTS + embedding);
        }
    }

    /// The origins in a vector of this column, through which it can be changed. They have no addresses.
    static List<Origin> in(FieldVector vector) {
        var column = new Slots(vector);
        return IntStream.range(0, column.count())
                .mapToObj(row -> new Origin(RowAddress.NONE, column.data(), (long) row * column.width() / Long.BYTES))
                .toList();
    }

    /// By each source part's id, the positions that a view has rows from.
    Map<Long, RoaringBitmap> held(Snapshot view, Execution execution) {
        var rows = new LanceVersion(view);
        var held = new HashMap<Long, RoaringBitmap>();
        for (SourceVersion.Part fragment : rows.parts(List.of(COLUMN))) {
            addAll(summary(rows, fragment, execution), held);
        }
        return held;
    }

    static void addAll(Map<Long, RoaringBitmap> positions, Map<Long, RoaringBitmap> target) {
        positions.forEach((part, rows) ->
                target.computeIfAbsent(part, _ -> new RoaringBitmap()).or(rows));
    }

    /// Shows the origin of each row of a view that is not from one of the `kept` positions.
    void forEachOther(Snapshot view, Map<Long, RoaringBitmap> kept, Execution execution, Consumer<Origin> action) {
        var rows = new LanceVersion(view);
        var none = new RoaringBitmap();
        for (SourceVersion.Part fragment : rows.parts(List.of(COLUMN))) {
            if (!summary(rows, fragment, execution).entrySet().stream()
                    .allMatch(held -> kept.getOrDefault(held.getKey(), none).contains(held.getValue()))) {
                LongFunction<RoaringBitmap> keptOf = part -> kept.getOrDefault(part, none);
                forEach(rows, fragment, keptOf, execution, (positions, origin) -> {
                    if (!positions.contains(origin.position())) {
                        action.accept(origin);
                    }
                });
            }
        }
    }

    /// The result is shared: do not change it.
    private Map<Long, RoaringBitmap> summary(LanceVersion view, SourceVersion.Part fragment, Execution execution) {
        long key = Fingerprints.of(fragment.id(), fragment.deletions());
        Map<Long, RoaringBitmap> known = summaries.getIfPresent(key);
        if (known != null) {
            return known;
        }
        var parts = new HashMap<Long, RoaringBitmap>();
        LongFunction<RoaringBitmap> positionsOf = part -> parts.computeIfAbsent(part, _ -> new RoaringBitmap());
        forEach(view, fragment, positionsOf, execution, (positions, origin) -> positions.add(origin.position()));
        summaries.put(key, parts);
        return parts;
    }

    /// Shows the origin of each row of a fragment.
    public static void forEach(
            SourceVersion view, SourceVersion.Part fragment, Execution execution, Consumer<Origin> action) {
        var none = new RoaringBitmap();
        forEach(view, fragment, _ -> none, execution, (_, origin) -> action.accept(origin));
    }

    /// Shows each row's origin with the positions of its part, which are looked up once for a run of rows.
    private static void forEach(
            SourceVersion view,
            SourceVersion.Part fragment,
            LongFunction<RoaringBitmap> positionsOf,
            Execution execution,
            BiConsumer<RoaringBitmap, Origin> action) {
        view.readAll(fragment, List.of(COLUMN), execution, (offsets, batch) -> {
            var column = new Slots(batch.column(0));
            RoaringBitmap positions = null;
            long part = 0;
            for (int row = 0; row < offsets.length; row++) {
                var origin = new Origin(
                        RowAddress.of(fragment.fragmentId(), offsets[row]),
                        column.data(),
                        (long) row * column.width() / Long.BYTES);
                if (positions == null || origin.part() != part) {
                    part = origin.part();
                    positions = positionsOf.apply(part);
                }
                action.accept(positions, origin);
            }
        });
    }
}
