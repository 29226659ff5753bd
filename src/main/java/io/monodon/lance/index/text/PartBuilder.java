package io.monodon.lance.index.text;

import io.monodon.arrow.Slots;
import io.monodon.base.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// Turns rows into the numbers of their tokens on all cores, and at the end inverts those into a [MemoryPart].
final class PartBuilder {
    private static final int TOKEN_BYTES = 200;
    private static final int LANE_BYTES = 64 << 10;
    private static final int MOST_LANES = 8;
    private static final int DROPPED = -1;
    private static final int UNWANTED = -2;

    private final TextOptions options;
    private final boolean positions;
    private final Predicate<String> wanted;
    private final Map<String, Integer> numbers = new ConcurrentHashMap<>();
    private final AtomicInteger nextNumber = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Chunk> chunks = new ArrayList<>();

    /// Consecutive documents. Each has a length, and an end among the `tokens` and their `positions`.
    record Chunk(long[] rows, int[] lengths, int[] ends, int[] tokens, int[] positions) {}

    /// Other tokens than the `wanted` only count towards a document's length.
    PartBuilder(TextOptions options, boolean positions, Predicate<String> wanted) {
        this.options = options;
        this.positions = positions;
        this.wanted = wanted;
    }

    /// A row's text, where a list's strings run on as one. Null for a null.
    static @Nullable String textAt(Slots values, int row) {
        if (values.isNull(row) || values.children().isEmpty()) {
            return values.isNull(row) ? null : values.text(row);
        }
        Slots items = values.children().getFirst();
        return IntStream.range((int) values.start(row), (int) values.start(row + 1))
                .filter(item -> !items.isNull(item))
                .mapToObj(items::text)
                .collect(Collectors.joining(" "));
    }

    /// Adds some of a batch's rows, which `rows` names.
    void add(FieldVector values, long[] rows, int from, int to) {
        var slots = new Slots(values);
        var made = new Chunk[Math.clamp(values.getBufferSize() / LANE_BYTES, 1, Math.min(MOST_LANES, Workers.COUNT))];
        while (lanes.size() < made.length) {
            lanes.add(new Lane());
        }
        int share = Math.ceilDiv(to - from, made.length);
        Workers.forEach(
                made.length,
                i -> made[i] = lanes.get(i).read(slots, rows, from + i * share, Math.min(to, from + (i + 1) * share)));
        chunks.addAll(List.of(made));
    }

    /// About how much heap it takes once it is inverted.
    long byteSize() {
        return bytes.get();
    }

    MemoryPart finish() {
        lanes.clear();
        return new MemoryPart(numbers, chunks, positions);
    }

    private int number(@Nullable String token) {
        if (token == null || !wanted.test(token)) {
            return token == null ? DROPPED : UNWANTED;
        }
        return numbers.computeIfAbsent(token, _ -> {
            bytes.addAndGet(TOKEN_BYTES + token.length());
            return nextNumber.getAndIncrement();
        });
    }

    /// What one thread works with.
    private final class Lane implements Analyzer.Words {
        private final Analyzer analyzer = new Analyzer(options);
        private final WordNumbers words = new WordNumbers(word -> number(analyzer.tokenOf(word)));
        private int[] tokens = new int[64];
        private int[] places = new int[64];
        private int count;
        private String text = "";
        private int length;

        Chunk read(Slots values, long[] rows, int from, int to) {
            var kept = new long[Math.max(0, to - from)];
            var lengths = new int[kept.length];
            var ends = new int[kept.length];
            int size = 0;
            count = 0;
            for (int row = from; row < to; row++) {
                String next = textAt(values, row);
                length = 0;
                if (next != null) {
                    text = next;
                    analyzer.split(next, this);
                }
                if (length > 0) {
                    kept[size] = rows[row];
                    lengths[size] = length;
                    ends[size++] = count;
                }
            }
            bytes.addAndGet(Integer.BYTES * (7L * size + (positions ? 4L : 2L) * count));
            return new Chunk(
                    Arrays.copyOf(kept, size),
                    Arrays.copyOf(lengths, size),
                    ends,
                    Arrays.copyOf(tokens, count),
                    Arrays.copyOf(places, positions ? count : 0));
        }

        @Override
        public void accept(int start, int end, int position) {
            int token = words.of(text, start, end);
            length += token == DROPPED ? 0 : 1;
            if (token >= 0) {
                if (count == tokens.length) {
                    tokens = Arrays.copyOf(tokens, 2 * count);
                    places = Arrays.copyOf(places, 2 * count);
                }
                tokens[count] = token;
                places[count++] = position;
            }
        }
    }
}
