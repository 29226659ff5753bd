package io.monodon.spark;

import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/// A scan of one version, with a task for each fragment.
record LanceScan(Snapshot snapshot, FragmentReads reads)
        implements SupportsReportStatistics, org.apache.spark.sql.connector.read.Batch {
    @Override
    public StructType readSchema() {
        return reads.columns();
    }

    @Override
    public String description() {
        return "version=%s fragments=%s filter=%s"
                .formatted(
                        snapshot.version(),
                        snapshot.fragments().size(),
                        reads.filter() == null ? "none" : reads.filter());
    }

    @Override
    public LanceScan toBatch() {
        return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        return snapshot.fragments().stream()
                .map(fragment -> new FragmentReads.Part(fragment.id()))
                .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return reads;
    }

    /// It errs on the large side, since Spark broadcasts what looks small.
    @Override
    public Statistics estimateStatistics() {
        long stored =
                snapshot.fragments().stream().mapToLong(TableFragment::byteSize).sum();
        long bytes = Math.max(stored, snapshot.rowCount() * reads.columns().defaultSize());
        return new Size(OptionalLong.of(bytes), OptionalLong.of(snapshot.rowCount()));
    }

    private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}
}
