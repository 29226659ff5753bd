package io.monodon.tables.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.value.Kind;
import io.monodon.base.Digests;
import io.monodon.base.Execution;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.text.TextSegment;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Epoch;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.ShuffledRows;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.query.TableBlobs;
import io.monodon.lance.schema.Json;
import io.monodon.lance.table.Snapshot;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// One version of a Lance table, with the reads that only its format has.
public final class LanceSnapshot implements TableSnapshot {
    private final Snapshot snapshot;
    private final RecallChecks recall;

    LanceSnapshot(Snapshot snapshot, RecallChecks recall) {
        this.snapshot = snapshot;
        this.recall = recall;
    }

    @Override
    public SourceVersion source() {
        return new LanceVersion(snapshot);
    }

    /// Null for main.
    public @Nullable String branch() {
        return snapshot.files().branch();
    }

    /// Tells this version from any other, even one with its number in a table or branch that was made again.
    public String fingerprint() {
        String identity = snapshot.files().store().location() + " " + snapshot.version() + " "
                + snapshot.manifest().committedAt();
        return HexFormat.of().formatHex(Digests.sha256().digest(identity.getBytes(UTF_8)));
    }

    @Override
    public BatchStream scan(@Nullable List<String> columns, @Nullable String filter, long limit, Execution execution) {
        return scan(Query.builder().columns(columns).filter(filter).limit(limit).build(), execution);
    }

    @Override
    public BatchStream scanLoosely(List<String> columns, @Nullable String filter, Execution execution) {
        return Queries.runLoosely(
                snapshot, Query.builder().columns(columns).filter(filter).build(), execution);
    }

    /// Blobs come as their bytes.
    public BatchStream scan(Query query, Execution execution) {
        return Queries.runWithBlobs(snapshot, query, recall, execution);
    }

    @Override
    public Schema schema() {
        return new Schema(Json.asText(snapshot.schema().toArrow()).getFields().stream()
                .filter(field -> !isOrigins(field))
                .toList());
    }

    /// Whether it is the column in which a materialized view notes where its rows came from.
    public static boolean isOrigins(Field column) {
        return column.getName().equals(ViewColumns.ORIGINS) && Kind.of(column) == Kind.BINARY;
    }

    @Override
    public List<Field> systemColumns() {
        return SystemColumns.OF_ROWS;
    }

    @Override
    public long estimatedRows() {
        return snapshot.rowCount();
    }

    @Override
    public String explain(@Nullable String filter, Execution execution) {
        return explain(Query.builder().columns(List.of()).filter(filter).build(), execution);
    }

    /// The metric of a search of a column that names none. Empty if the column cannot be searched.
    public Optional<Metric> metricOf(String column) {
        return Queries.metricOf(snapshot, column);
    }

    public boolean hasTextIndex() {
        return Segment.all(snapshot).stream().anyMatch(TextSegment::isText);
    }

    /// Embeds the search's text, or finds the row that it is to be like.
    public Query toQuery(Search search, Execution execution) {
        return search.toQuery(snapshot, execution);
    }

    /// Blobs come as descriptors.
    public Queries.Analyzed query(Query query, Execution execution) {
        return Queries.runAnalyzed(snapshot, query, recall, execution);
    }

    public Queries.Analyzed search(Search search, Execution execution) {
        return query(toQuery(search, execution), execution);
    }

    public long count(@Nullable String filter, Execution execution) {
        return Queries.count(snapshot, filter, execution);
    }

    public String explain(Query query, Execution execution) {
        return Queries.explain(snapshot, query, execution);
    }

    public String analyze(Query query, Execution execution) {
        return Queries.analyze(snapshot, query, execution);
    }

    /// As [#scan], in the epoch's order.
    public ShuffledRows shuffle(
            @Nullable List<String> columns, @Nullable String filter, Epoch epoch, Execution execution) {
        return ShuffledRows.of(
                snapshot, Query.builder().columns(columns).filter(filter).build(), epoch, execution);
    }

    public void prewarm(String index, Execution execution) {
        Indexes.prewarm(snapshot, index, execution);
    }

    public TableBlobs blobs(String column) {
        return new TableBlobs(snapshot, column);
    }
}
