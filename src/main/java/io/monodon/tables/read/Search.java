package io.monodon.tables.read;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.ExampleRow;
import io.monodon.lance.query.Fusion;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// One page of a search by filter, by text, by vector, or by all three.
///
/// An index's answer and a fused order both depend on how many rows are sought. So a search by vector always ranks
/// `depth` rows, and its pages are cut from that one ranking.
///
/// @param columns null for all
/// @param orderBy only for a search by filter alone
public record Search(
        @Nullable List<String> columns,
        boolean withRowId,
        @Nullable String filter,
        List<Query.Order> orderBy,
        @Nullable TextQuery text,
        @Nullable Near near,
        long offset,
        long limit) {
    /// What the rows should be near to. [#toQuery] turns each kind into vectors, on the version that is searched.
    public sealed interface Subject {
        /// One vector, or those of a multivector.
        record Vectors(List<float[]> vectors) implements Subject {}

        /// The one row that a filter keeps, which is left out of the result.
        record Row(String filter) implements Subject {}

        /// A text, for the model of the column that is searched.
        non-sealed interface Text extends Subject {
            /// The column's path, and the text's vector for it.
            Map.Entry<String, float[]> embed(Schema table, @Nullable String column);
        }
    }

    /// @param column null for the only one that fits
    /// @param metric null for that of the column's index
    /// @param fusion counts only if there is a text as well
    public record Near(
            Subject subject,
            @Nullable String column,
            @Nullable Metric metric,
            SearchOptions options,
            Fusion fusion,
            long depth) {}

    public Search {
        if (limit < 1 || offset < 0) {
            throw ErrorCode.INVALID_INPUT.error("'limit' must be positive, and 'offset' cannot be negative");
        }
        if (!orderBy.isEmpty() && (text != null || near != null)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A search by text or vector has its own order, and takes no 'order_by'");
        }
        if (near != null && offset >= near.depth) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The search ranks %d rows, so no page starts at %d; send a larger 'depth' with every page"
                            .formatted(near.depth, offset));
        }
    }

    Query toQuery(Snapshot snapshot, Execution execution) {
        Query.Builder query = Query.builder()
                .columns(columns)
                .withRowId(withRowId)
                .filter(filter)
                .orderBy(orderBy)
                .text(text)
                .offset(offset)
                .limit(limit);

        if (near == null) {
            return query.build();
        }
        long rest = near.depth - offset;
        Nearest nearest = switch (near.subject) {
            case Subject.Vectors given ->
                new Nearest(near.column, given.vectors, near.metric, rest, null, null, near.options);
            case Subject.Text words -> {
                Map.Entry<String, float[]> embedded =
                        words.embed(snapshot.schema().toArrow(), near.column);
                yield new Nearest(
                        embedded.getKey(), List.of(embedded.getValue()), near.metric, rest, null, null, near.options);
            }
            case Subject.Row row -> {
                ExampleRow example = ExampleRow.find(snapshot, row.filter, near.column, execution);
                query.exceptRowId(example.rowId());
                yield new Nearest(example.column(), example.vectors(), near.metric, rest, null, null, near.options);
            }
        };
        return query.nearest(nearest)
                .fusion(near.fusion)
                .limit(Math.min(limit, rest))
                .build();
    }

    /// Where the page after one of so many rows starts, unless it is known to be empty.
    public OptionalLong nextOffset(long rows) {
        return rows < limit || (near != null && offset + rows >= near.depth)
                ? OptionalLong.empty()
                : OptionalLong.of(offset + rows);
    }
}
