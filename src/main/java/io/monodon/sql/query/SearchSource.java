package io.monodon.sql.query;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.lance.query.Query;
import io.monodon.sql.pool.Source;
import io.monodon.tables.read.LanceSnapshot;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The rows that a search finds, best first, with their distance or score.
///
/// @param whole whether it gives every match, so that a filter may as well come before it
record SearchSource(LanceSnapshot table, Query search, boolean whole, Schema schema) implements Source {
    SearchSource(LanceSnapshot table, Query search, boolean whole, Execution execution) {
        this(table, search, whole, schemaOf(table, search, execution));
    }

    private static Schema schemaOf(LanceSnapshot table, Query search, Execution execution) {
        try (BatchStream rows = table.scan(search, execution)) {
            return new Schema(rows.schema().getFields().stream()
                    .filter(field -> !LanceSnapshot.isOrigins(field))
                    .toList());
        }
    }

    @Override
    public long estimatedRows() {
        return Math.min(search.limit(), table.estimatedRows());
    }

    @Override
    public BatchStream scan(List<String> columns, @Nullable String hint, Execution execution) {
        return table.scan(narrowed(TableSource.quoted(columns), hint), execution);
    }

    private Query narrowed(List<String> columns, @Nullable String hint) {
        return new Query(
                columns.stream()
                        .map(column -> new Query.Projection(column, null))
                        .toList(),
                whole && hint != null && !hint.contains("_score") ? hint : search.filter(),
                true,
                search.limit(),
                0,
                List.of(),
                false,
                search.nearest(),
                search.text(),
                search.fusion(),
                search.exceptRowId());
    }

    @Override
    public String explain(@Nullable String hint, Execution execution) {
        return table.explain(narrowed(List.of(), hint), execution);
    }
}
