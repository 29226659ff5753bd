package io.monodon.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    private static final Field FIELD = Field.notNullable("n", new ArrowType.Int(Long.SIZE, true));
    private static final int ROWS = 10_000;

    private final RootAllocator allocator = new RootAllocator();

    @AfterEach
    void nothingLeaked() {
        allocator.close();
    }

    /// Batches that count up from 0, of which the one numbered `failing` throws.
    private BatchStream counting(int batches, int failing) {
        var next = new AtomicInteger();
        return Batches.stream(
                new Schema(List.of(FIELD)),
                () -> {
                    long number = next.getAndIncrement();
                    if (number == failing) {
                        throw ErrorCode.DAMAGED_FILE.error("Batch " + number + " is damaged");
                    }
                    return number >= batches
                            ? null
                            : new Batch(
                                    List.of(Vectors.integers(FIELD, ROWS, row -> number * ROWS + row, allocator)),
                                    ROWS);
                },
                () -> {});
    }

    @Test
    void givesEveryRowInOrder() {
        var seen = new AtomicLong();
        try (BatchStream rows = Batches.readAhead(counting(5, -1))) {
            Batches.forEach(
                    rows,
                    batch -> assertThat(new Slots(batch.column(0)).integers(ROWS))
                            .isEqualTo(LongStream.range(seen.get(), seen.addAndGet(ROWS))
                                    .toArray()));
        }
        assertThat(seen.get()).isEqualTo(5 * ROWS);
    }

    @Test
    void failsWhereItsSourceDoes() {
        try (BatchStream rows = Batches.readAhead(counting(5, 2))) {
            rows.next().close();
            rows.next().close();
            assertThatThrownBy(rows::next).isInstanceOf(MonodonException.class).hasMessage("Batch 2 is damaged");
        }
    }

    @Test
    void freesTheBatchThatNobodyAskedFor() {
        try (BatchStream rows = Batches.readAhead(counting(5, -1))) {
            rows.next().close();
        }
        assertThat(allocator.getAllocatedMemory()).isZero();
    }
}
