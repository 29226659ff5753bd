package io.monodon.spark;

import io.monodon.base.Execution;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.compaction.CompactionPlan;
import io.monodon.lance.dataset.indexing.SplitIndexBuild;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.table.Snapshot;
import java.util.List;

/// Maintenance that the driver plans and commits, and whose tasks, the server's own, run on executors. What a run
/// that fails has written is left to the removal of orphans.
final class ClusterWork {
    private ClusterWork() {}

    static Compaction.Result compact(RemoteTable table, int targetRows) {
        try (Execution driver = LocalEngine.newExecution()) {
            Compaction plan =
                    Compaction.plan(table.open(), new CompactionPlan(targetRows, CompactionPlan.Effort.FULL), driver);
            List<TaskOutput> outputs = onExecutors(
                    table,
                    plan.tasks(),
                    (task, dataset, execution) -> new TaskOutput(task.run(dataset, execution, _ -> {})));
            return plan.commit(outputs.stream().map(TaskOutput::fragments).toList(), driver.cancellation());
        }
    }

    static Snapshot createIndex(RemoteTable table, IndexRequest request, int segmentRows) {
        SplitIndexBuild plan = SplitIndexBuild.plan(table.open(), request, segmentRows);
        List<TaskOutput> outputs = onExecutors(
                table, plan.tasks(), (task, dataset, execution) -> new TaskOutput(task.run(dataset, execution)));
        try (Execution driver = LocalEngine.newExecution()) {
            return plan.commit(outputs.stream().map(TaskOutput::segment).toList(), driver);
        }
    }

    private static <T> List<TaskOutput> onExecutors(
            RemoteTable table, List<T> tasks, Cluster.Work<T, TaskOutput> work) {
        return new Cluster<>(table.folder(), work).run(tasks);
    }
}
