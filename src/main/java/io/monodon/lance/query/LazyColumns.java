package io.monodon.lance.query;

import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Input;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;

/// The columns of one batch, each read when it is first asked for and freed on closing.
final class LazyColumns implements AutoCloseable {
    private final Map<String, FieldVector> columns = new HashMap<>();
    private final Function<String, FieldVector> read;
    private final Input input;

    LazyColumns(int rowCount, Function<String, FieldVector> read, Execution execution) {
        this.read = read;
        input = new Input(rowCount, this::get, execution.cancellation());
    }

    FieldVector get(String name) {
        return columns.computeIfAbsent(name, read);
    }

    Input input() {
        return input;
    }

    @Override
    public void close() {
        columns.values().forEach(FieldVector::close);
    }

    synchronized void put(String name, FieldVector column) {
        columns.put(name, column);
    }
}
