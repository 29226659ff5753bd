package io.monodon.derived;

import io.monodon.base.Execution;
import io.monodon.lance.batch.Filler;
import io.monodon.lance.batch.Slots;
import io.monodon.lance.batch.Vectors;
import io.monodon.lance.table.RowAddress;
import io.monodon.lance.table.Snapshot;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// The column in which each row of a view says where it came from. It holds little-endian numbers of 64 bits: the id
/// of a [SourceVersion.Part], the position there, and a fingerprint of the text of each embedding.
final class Origins {
    static final String COLUMN = "__source";

    private static final ValueLayout.OfLong NUMBER = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int BEFORE_TEXTS = 2;

    private Origins() {}

    static Field field(int embeddings) {
        return Field.notNullable(COLUMN, new ArrowType.FixedSizeBinary((BEFORE_TEXTS + embeddings) * Long.BYTES));
    }

    /// @param texts for each embedding, each row's fingerprint
    static FieldVector vector(long part, int[] positions, List<long[]> texts, BufferAllocator allocator) {
        return Vectors.build(field(texts.size()), allocator, target -> {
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
    record Origin(long address, MemorySegment numbers) {
        long part() {
            return numbers.getAtIndex(NUMBER, 0);
        }

        int position() {
            return (int) numbers.getAtIndex(NUMBER, 1);
        }

        long text(int embedding) {
            return numbers.getAtIndex(NUMBER, BEFORE_TEXTS + embedding);
        }
    }

    /// Shows the origin of each row of a view.
    static void forEach(Snapshot view, Consumer<Origin> action, Execution execution) {
        var rows = new LanceVersion(view);
        for (SourceVersion.Part part : rows.parts(List.of(COLUMN))) {
            rows.read(
                    part,
                    List.of(COLUMN),
                    rows.live(part, execution),
                    (offsets, batch) -> {
                        var origins = new Slots(batch.column(0));
                        for (int row = 0; row < offsets.length; row++) {
                            action.accept(
                                    new Origin(RowAddress.of(part.fragmentId(), offsets[row]), origins.bytes(row)));
                        }
                        return true;
                    },
                    execution);
        }
    }
}
