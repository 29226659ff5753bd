package io.monodon.lance.batch;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/// Makes any number of new batches from the rows of the same few, which it borrows and looks over only once.
public final class Picker {
    private final List<List<Slots>> columns;

    public Picker(List<Batch> sources) {
        columns = IntStream.range(0, sources.getFirst().columns().size())
                .mapToObj(column -> sources.stream()
                        .map(batch -> new Slots(batch.column(column)).lookForNulls())
                        .toList())
                .toList();
    }

    public Batch gather(Picks picks, BufferAllocator allocator) {
        return Batches.build(
                columns.size(),
                picks.rowCount(),
                column -> Vectors.build(
                        columns.get(column).getFirst().vector().getField(),
                        allocator,
                        target -> Gather.into(target, columns.get(column), picks)));
    }
}
