package io.monodon.arrow;

import java.util.List;
import org.apache.arrow.vector.FieldVector;

/// Some rows, as one vector a column. A batch owns its vectors: whoever receives one closes it or passes it on.
public record Batch(List<FieldVector> columns, int rowCount) implements AutoCloseable {
    public FieldVector column(int index) {
        return columns.get(index);
    }

    public FieldVector column(String name) {
        return columns.stream()
                .filter(column -> column.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public List<Slots> slots() {
        return columns.stream().map(Slots::new).toList();
    }

    public long byteSize() {
        return columns.stream().mapToLong(FieldVector::getBufferSize).sum();
    }

    @Override
    public void close() {
        columns.forEach(FieldVector::close);
    }
}
