package io.monodon.lance.dataset.indexing;

import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Builds an index as several segments: a plan, independent tasks, and one commit of their output.
public record SplitIndexBuild(Dataset dataset, Snapshot read, IndexRequest request, List<Task> tasks) {
    /// Writes the segment of some fragments of one version. Tasks share nothing and commit nothing, so they can run in
    /// any order and in any process.
    public record Task(long version, IndexRequest request, List<Long> fragmentIds) implements Serializable {
        public IndexSegment run(Dataset dataset, Execution execution) {
            Snapshot read = dataset.at(version);
            return NewSegment.build(request, read, inputs(read), List.of(), execution, Progress.NONE)
                    .entry()
                    .build();
        }

        private List<TableFragment> inputs(Snapshot read) {
            return fragmentIds.stream().map(read::fragment).toList();
        }
    }

    /// Each task takes neighbouring fragments until it has `segmentRows`.
    public static SplitIndexBuild plan(Dataset dataset, IndexRequest request, int segmentRows) {
        Snapshot read = dataset.latest();
        Indexes.check(read, request);
        var groups = new ArrayList<List<Long>>(List.of(new ArrayList<>()));
        long rows = 0;
        for (TableFragment fragment : read.fragments()) {
            if (rows >= segmentRows) {
                groups.add(new ArrayList<>());
                rows = 0;
            }
            groups.getLast().add(fragment.id());
            rows += fragment.liveRows();
        }
        return new SplitIndexBuild(
                dataset,
                read,
                request,
                groups.stream()
                        .map(group -> new Task(read.version(), request, group))
                        .toList());
    }

    /// Commits the segment of each task, in place of any index of that name.
    public Snapshot commit(List<IndexSegment> built, Execution execution) {
        IndexedColumn column = Indexes.check(read, request);
        return dataset.change(
                execution.cancellation(),
                latest -> Indexes.replacing(
                        Indexes.replacedBy(request, column, latest),
                        IntStream.range(0, tasks.size())
                                .mapToObj(i -> IndexUpkeep.covering(
                                        built.get(i),
                                        NewSegment.coverageIn(
                                                latest,
                                                read,
                                                column,
                                                tasks.get(i).inputs(read))))
                                .toList()));
    }
}
