package io.monodon.spark;

import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.derive.column.TaskRunner;
import io.monodon.lance.dataset.Dataset;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/// Runs tasks of one table on executors.
record Cluster<T, R extends Serializable>(TableFolder table, Work<T, R> work)
        implements TaskRunner<T, R>, Serializable {
    interface Work<T, R> extends Serializable {
        R run(T task, Dataset dataset, Execution execution);
    }

    @Override
    public int size() {
        return SparkContext.getOrCreate().defaultParallelism();
    }

    @Override
    public List<R> run(List<T> tasks, LongConsumer read) {
        return run(tasks);
    }

    /// Kryo, which may carry elements, cannot make records. So tasks travel in the closure, and results as bytes.
    List<R> run(List<T> tasks) {
        if (tasks.isEmpty()) {
            return List.of();
        }
        try {
            return JavaSparkContext.fromSparkContext(SparkContext.getOrCreate())
                    .parallelize(IntStream.range(0, tasks.size()).boxed().toList(), tasks.size())
                    .map(i -> runHere(tasks.get(i)))
                    .collect()
                    .stream()
                    .map(this::result)
                    .toList();
        } catch (Exception e) {
            // Scala throws its checked exception undeclared.
            if (e.getCause() instanceof MonodonException known) {
                throw known;
            }
            throw e;
        }
    }

    private byte[] runHere(T task) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (Execution execution = LocalEngine.newExecution();
                var output = new ObjectOutputStream(bytes)) {
            output.writeObject(work.run(task, table.open(), execution));
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked") // The work made it.
    private R result(byte[] bytes) {
        try (var input = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (R) input.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
