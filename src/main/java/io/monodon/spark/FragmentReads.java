package io.monodon.spark;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/// Runs a scan's query on single fragments, in executors.
record FragmentReads(
        TableFolder table,
        @Nullable String branch,
        long version,
        StructType columns,
        @Nullable String filter,
        long limit)
        implements PartitionReaderFactory {
    record Part(long fragmentId) implements InputPartition {}

    @Override
    public boolean supportColumnarReads(InputPartition part) {
        return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition part) {
        throw new UnsupportedOperationException("Fragments are read as columns");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition part) {
        Snapshot whole = table.open().branch(branch).at(version);
        TableFragment fragment = requireNonNull(whole.manifest().findFragment(((Part) part).fragmentId()));
        Execution execution = LocalEngine.newExecution();
        try {
            return new Reader(rows(whole.only(fragment.stored()), execution), columns, execution);
        } catch (RuntimeException e) {
            execution.close();
            throw e;
        }
    }

    private BatchStream rows(Snapshot fragment, Execution execution) {
        // Spark needs the columns of any filter, so without columns it only counts.
        if (columns.isEmpty()) {
            return Batches.stream(new Schema(List.of()), List.of(new Batch(List.of(), (int)
                    Math.min(limit, fragment.rowCount()))));
        }
        var projections = new LinkedHashMap<String, String>();
        for (String name : columns.fieldNames()) {
            projections.put("c" + projections.size(), Sql.quote(List.of(name)));
        }
        return Queries.run(
                fragment,
                Query.builder()
                        .projections(projections)
                        .filter(filter)
                        .limit(limit)
                        .build(),
                execution);
    }

    private static final class Reader implements PartitionReader<ColumnarBatch> {
        private final BatchStream rows;
        private final StructField[] columns;
        private final Execution execution;
        private @Nullable Batch batch;

        Reader(BatchStream rows, StructType columns, Execution execution) {
            this.rows = rows;
            this.columns = columns.fields();
            this.execution = execution;
        }

        @Override
        public boolean next() {
            release();
            batch = rows.next();
            return batch != null;
        }

        @Override
        public ColumnarBatch get() {
            Batch current = requireNonNull(batch);
            var vectors = new ColumnVector[columns.length];
            Arrays.setAll(vectors, i -> new SlotsVector(columns[i].dataType(), new Slots(current.column(i))));
            return new ColumnarBatch(vectors, current.rowCount());
        }

        private void release() {
            if (batch != null) {
                batch.close();
                batch = null;
            }
        }

        @Override
        public void close() {
            try (execution;
                    rows) {
                release();
            }
        }
    }
}
