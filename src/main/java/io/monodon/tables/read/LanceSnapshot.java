package io.monodon.tables.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.value.Kind;
import io.monodon.base.Digests;
import io.monodon.base.Execution;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.text.TextSegment;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Epoch;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.ShuffledRows;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.query.TableBlobs;
import io.monodon.lance.query.VisibleRows;
import io.monodon.lance.schema.Json;
import io.monodon.lance.table.Snapshot;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// One version of a Lance table, with the reads that only its format has.
public final class LanceSnapshot implements TableSnapshot {

    /// Under row rules, it has their columns and no rows.
    private final Snapshot outline;

    private final RecallChecks recall;
    private volatile @Nullable Snapshot visible;

    LanceSnapshot(Snapshot whole, @Nullable Restriction restriction, RecallChecks recall) {

        this.recall = recall;
        outline = restriction == null ? whole : whole.restricted(restriction, List.of());
    }

    /// The version with the rows that the caller's rules leave.
    private Snapshot rows(Execution execution) {
        Restriction restriction = outline.restriction();
        Snapshot known = restriction == null ? outline : visible;
        if (known == null) {
            known = VisibleRows.of(outline.whole(), requireNonNull(restriction), execution);
            visible = known;
        }
        return known;
    }

    @Override
    public SourceVersion source() {
        TableReads.checkWhole(outline.restriction());
        return new LanceVersion(outline);
    }

    RuledVersion stored() {
        return new RuledVersion(new LanceVersion(outline.whole()), outline.restriction());
    }

    Instant committedAt() {
        return outline.whole().manifest().committedAt();
    }

    @Override
    public long version() {
        return outline.version();
    }

    @Override
    public boolean isMasked(String column) {
        return outline.isMasked(column);
    }

    /// Null for main.
    public @Nullable String branch() {
        return outline.files().branch();
    }

    /// Tells this version from any other, even one with its number in a table or branch that was made again.
    public String fingerprint() {
        String identity = outline.files().store().location() + " " + outline.version() + " "
                + outline.manifest().committedAt();
        return HexFormat.of().formatHex(Digests.sha256().digest(identity.getBytes(UTF_8)));
    }

    @Override
    public BatchStream scan(@Nullable List<String> columns, @Nullable String filter, long limit, Execution execution) {
        return scan(Query.builder().columns(columns).filter(filter).limit(limit).build(), execution);
    }

    @Override
    public BatchStream scanLoosely(List<String> columns, @Nullable String filter, Execution execution) {
        return Queries.runLoosely(
                rows(execution), Query.builder().columns(columns).filter(filter).build(), execution);
    }

    /// Blobs come as their bytes.
    public BatchStream scan(Query query, Execution execution) {
        return Queries.runWithBlobs(rows(execution), query, recall, execution);
    }

    @Override
    public Schema schema() {
        return new Schema(Json.asText(outline.schema().toArrow()).getFields().stream()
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
        return isRestricted() ? GUESSED_ROWS : outline.rowCount();
    }

    @Override
    public String explain(@Nullable String filter, Execution execution) {
        return explain(Query.builder().columns(List.of()).filter(filter).build(), execution);
    }

    /// The metric of a search of a column that names none. Empty if the column cannot be searched.
    public Optional<Metric> metricOf(String column) {
        return Queries.metricOf(outline, column);
    }

    public boolean hasTextIndex() {
        return Segment.all(outline).stream().anyMatch(TextSegment::isText);
    }

    /// Embeds the search's text, or finds the row that it is to be like.
    public Query toQuery(Search search, Execution execution) {
        return search.toQuery(rows(execution), execution);
    }

    /// Blobs come as descriptors.
    public Queries.Analyzed query(Query query, Execution execution) {
        Queries.Analyzed result = Queries.runAnalyzed(rows(execution), query, recall, execution);
        return isRestricted() ? new Queries.Analyzed(result.rows(), () -> NO_PLAN, null) : result;
    }

    public Queries.Analyzed search(Search search, Execution execution) {
        return query(toQuery(search, execution), execution);
    }

    public long count(@Nullable String filter, Execution execution) {
        return Queries.count(rows(execution), filter, execution);
    }

    public String explain(Query query, Execution execution) {
        return shown(Queries.explain(rows(execution), query, execution));
    }

    public String analyze(Query query, Execution execution) {
        return shown(Queries.analyze(rows(execution), query, execution));
    }

    private boolean isRestricted() {
        return outline.restriction() != null;
    }

    private String shown(String plan) {
        return isRestricted() ? NO_PLAN : plan;
    }

    /// As [#scan], in the epoch's order.
    public ShuffledRows shuffle(
            @Nullable List<String> columns, @Nullable String filter, Epoch epoch, Execution execution) {
        return ShuffledRows.of(
                rows(execution), Query.builder().columns(columns).filter(filter).build(), epoch, execution);
    }

    /// The indexes as a restricted caller may know them, which count only that caller's rows.
    public List<IndexStatistics> indexes(Execution execution) {
        return Indexes.names(outline).stream()
                .map(name -> IndexStatistics.of(rows(execution), name))
                .map(index -> new IndexStatistics(
                        index.main(), index.request(), 1, index.indexedRows(), index.unindexedRows(), 0))
                .toList();
    }

    public void prewarm(String index, Execution execution) {
        Indexes.prewarm(rows(execution), index, execution);
    }

    public TableBlobs blobs(String column, Execution execution) {
        return new TableBlobs(rows(execution), column);
    }
}
