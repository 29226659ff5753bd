package io.monodon.lance.dataset.indexing;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.TableFixture;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.testing.RandomData;
import java.util.List;
import java.util.Map;

/// A table with indexes, whose answers can be held against a scan's.
abstract class IndexFixture extends TableFixture {
    Snapshot index(Dataset dataset, String column, IndexKind kind) {
        return index(dataset, column, kind, Progress.NONE);
    }

    Snapshot index(Dataset dataset, String column, IndexKind kind, Progress progress) {
        var request = new IndexRequest(column + "_idx", column, kind, Map.of());
        return Indexes.create(dataset, request, memory.execution(), progress);
    }

    Snapshot catchUp(Dataset dataset) {
        return IndexCatchUp.run(dataset, true, memory.execution(), Progress.NONE);
    }

    void update(Dataset dataset, String filter, String column, String value) {
        Updates.run(dataset, List.of(Map.entry(column, value)), filter, memory.execution());
    }

    String plan(Snapshot snapshot, String filter) {
        return Queries.explain(snapshot, Query.builder().filter(filter).build(), memory.execution());
    }

    List<Long> matching(Snapshot snapshot, String filter) {
        Query query = Query.builder().columns(List.of("id")).filter(filter).build();
        return RandomData.rows(Queries.run(snapshot, query, memory.execution())).stream()
                .map(row -> ((Number) row.getFirst()).longValue())
                .toList();
    }

    /// The rows that a filter keeps, after checking that a scan gives them too, in the same order.
    List<Long> checked(Snapshot snapshot, String filter) {
        String opaque = "coalesce(" + filter + ", false)";
        assertThat(plan(snapshot, opaque)).doesNotContain("indexes=");
        List<Long> ids = matching(snapshot, filter);
        assertThat(ids).as(filter).isEqualTo(matching(snapshot, opaque));
        assertThat(Queries.count(snapshot, filter, memory.execution()))
                .as(filter)
                .isEqualTo(ids.size());
        return ids;
    }
}
