package io.monodon.spark;

import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/// Takes the columns, filters and limit that Spark offers.
final class LanceScanBuilder
        implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns, SupportsPushDownLimit {
    private final RemoteTable table;
    private final Snapshot snapshot;
    private StructType columns;
    private List<Predicate> pushed = List.of();
    private @Nullable String filter;
    private long limit = Long.MAX_VALUE;

    LanceScanBuilder(RemoteTable table, Snapshot snapshot) {
        this.table = table;
        this.snapshot = snapshot;
        columns = SparkTypes.of(snapshot.schema().toArrow());
    }

    /// Spark checks every predicate again on the rows that come.
    @Override
    public Predicate[] pushPredicates(Predicate[] predicates) {
        var filters = new PushedFilters(snapshot.schema().toArrow());
        List<Predicate> exact = Stream.of(predicates)
                .filter(predicate -> filters.allOf(List.of(predicate)).isPresent())
                .toList();
        filter = filters.allOf(exact).orElse(null);
        pushed = filter == null ? List.of() : exact;
        return predicates;
    }

    @Override
    public Predicate[] pushedPredicates() {
        return pushed.toArray(Predicate[]::new);
    }

    /// A struct is read whole.
    @Override
    public void pruneColumns(StructType required) {
        columns = new StructType(Stream.of(required.fieldNames())
                .map(name -> columns.apply(name))
                .toArray(StructField[]::new));
    }

    @Override
    public boolean pushLimit(int rows) {
        limit = rows;
        return true;
    }

    @Override
    public Scan build() {
        return new LanceScan(
                snapshot,
                new FragmentReads(
                        table.folder(), snapshot.files().branch(), snapshot.version(), columns, filter, limit));
    }
}
