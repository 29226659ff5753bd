package io.monodon.arrow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// [Vectors] for whole batches, and simple streams.
public final class Batches {
    private Batches() {}

    /// A batch made a column at a time, which frees the columns so far if one fails.
    public static Batch build(int columnCount, int rowCount, IntFunction<FieldVector> column) {
        var batch = new Batch(new ArrayList<>(columnCount), rowCount);
        try {
            for (int i = 0; i < columnCount; i++) {
                batch.columns().add(column.apply(i));
            }
            return batch;
        } catch (RuntimeException | Error e) {
            batch.close();
            throw e;
        }
    }

    /// These rows in this order, where -1 gives nulls.
    public static Batch take(Batch batch, int[] rows, BufferAllocator allocator) {
        return gather(List.of(batch), Picks.of(rows), allocator);
    }

    public static Batch slice(Batch batch, int start, int length, BufferAllocator allocator) {
        return gather(List.of(batch), new Picks().add(0, start, length), allocator);
    }

    /// The rows of one or more batches of the same schema.
    public static Batch concat(List<Batch> batches, BufferAllocator allocator) {
        var picks = new Picks();
        for (int i = 0; i < batches.size(); i++) {
            picks.add(i, 0, batches.get(i).rowCount());
        }
        return gather(batches, picks, allocator);
    }

    public static Batch gather(List<Batch> sources, Picks picks, BufferAllocator allocator) {
        return build(sources.getFirst().columns().size(), picks.rowCount(), column -> {
            List<FieldVector> vectors =
                    sources.stream().map(batch -> batch.column(column)).toList();
            return Vectors.gather(vectors.getFirst().getField(), vectors, picks, allocator);
        });
    }

    /// A stream that owns these batches.
    public static BatchStream stream(Schema schema, List<Batch> batches) {
        var remaining = new ArrayDeque<>(batches);
        return stream(schema, remaining::poll, () -> {
            remaining.forEach(Batch::close);
            remaining.clear();
        });
    }

    /// A stream that owns `source`. Each of its batches is closed once `change` has made a new one from it.
    public static BatchStream map(BatchStream source, Schema schema, UnaryOperator<Batch> change) {
        Supplier<@Nullable Batch> next = () -> {
            try (Batch batch = source.next()) {
                return batch == null ? null : change.apply(batch);
            }
        };
        return stream(schema, next, source::close);
    }

    public static BatchStream stream(Schema schema, Supplier<@Nullable Batch> next, Runnable close) {
        return new BatchStream() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public @Nullable Batch next() {
                return next.get();
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }

    /// Shows each remaining batch to `action`, and closes it afterwards.
    public static void forEach(BatchStream stream, Consumer<Batch> action) {
        for (Batch next = stream.next(); next != null; next = stream.next()) {
            try (Batch batch = next) {
                action.accept(batch);
            }
        }
    }

    /// The same batches, of which the next is made while the caller works on the last. It owns `source`.
    public static BatchStream readAhead(BatchStream source) {
        return new ReadAhead(source);
    }
}
