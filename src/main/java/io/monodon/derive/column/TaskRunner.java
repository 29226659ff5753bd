package io.monodon.derive.column;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;

/// Runs the tasks of a backfill or a refresh: in this process, or on a cluster.
public interface TaskRunner<T, R> {
    /// How many tasks it can run side by side now.
    int size();

    /// The tasks' results, in their order. `read` may hear of the rows that they read meanwhile.
    List<R> run(List<T> tasks, LongConsumer read);

    /// One task at a time, on the caller's thread.
    static <T, R> TaskRunner<T, R> alone(BiFunction<T, LongConsumer, R> runner) {
        return new TaskRunner<>() {
            @Override
            public int size() {
                return 1;
            }

            @Override
            public List<R> run(List<T> tasks, LongConsumer read) {
                return tasks.stream().map(task -> runner.apply(task, read)).toList();
            }
        };
    }
}
