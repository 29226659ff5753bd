package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import io.monodon.lance.index.text.TextQuery;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What to read from a table.
///
/// @param projections the result's columns; null for all of the table's
/// @param prefilter whether the filter applies before a search, or else to the rows that it finds
/// @param limit the most rows after the offset, for each query vector if there are several
/// @param fusion lets a query search by vector and by text, each as deep as the offset and the vector's `k` go
/// @param exceptRowId a row that a search by vector passes over
public record Query(
        @Nullable List<Projection> projections,
        @Nullable String filter,
        boolean prefilter,
        long limit,
        long offset,
        List<Order> orderBy,
        boolean withRowId,
        @Nullable Nearest nearest,
        @Nullable TextQuery text,
        @Nullable Fusion fusion,
        @Nullable Long exceptRowId) {
    public Query {
        if (limit < 0 || offset < 0) {
            throw ErrorCode.INVALID_INPUT.error("The limit and the offset cannot be negative");
        }
        if (nearest != null && text != null && fusion == null) {
            throw ErrorCode.UNSUPPORTED.error(
                    "A query searches by vector or by text, not both; send two and fuse them");
        }
        projections = projections == null ? null : List.copyOf(projections);
        orderBy = List.copyOf(orderBy);
    }

    /// A column of the result. Without `sql`, the name is the path of a column, or `*` for all of them.
    public record Projection(String name, @Nullable String sql) {}

    /// Rows that tie on every key stay in the order that they had.
    public record Order(String column, boolean ascending, boolean nullsFirst) {}

    public static Builder builder() {
        return new Builder();
    }

    /// Starts as every row and column, with a filter applied before any search.
    public static final class Builder {
        private @Nullable List<Projection> projections;
        private @Nullable String filter;
        private boolean prefilter = true;
        private long limit = Long.MAX_VALUE;
        private long offset;
        private List<Order> orderBy = List.of();
        private boolean withRowId;
        private @Nullable Nearest nearest;
        private @Nullable TextQuery text;

        private @Nullable Fusion fusion;
        private @Nullable Long exceptRowId;

        private Builder() {}

        /// @param paths null for all
        public Builder columns(@Nullable List<String> paths) {
            projections = paths == null
                    ? null
                    : paths.stream().map(path -> new Projection(path, null)).toList();
            return this;
        }

        /// Columns computed by SQL, in the map's order.
        public Builder projections(Map<String, String> sqlByName) {
            projections = sqlByName.entrySet().stream()
                    .map(entry -> new Projection(entry.getKey(), entry.getValue()))
                    .toList();
            return this;
        }

        public Builder filter(@Nullable String sql) {
            filter = sql;
            return this;
        }

        public Builder prefilter(boolean before) {
            prefilter = before;
            return this;
        }

        public Builder limit(long rows) {
            limit = rows;
            return this;
        }

        public Builder offset(long rows) {
            offset = rows;
            return this;
        }

        public Builder orderBy(List<Order> keys) {
            orderBy = keys;
            return this;
        }

        public Builder withRowId(boolean wanted) {
            withRowId = wanted;
            return this;
        }

        public Builder nearest(@Nullable Nearest search) {
            nearest = search;
            return this;
        }

        public Builder text(@Nullable TextQuery search) {
            text = search;
            return this;
        }

        public Builder fusion(Fusion how) {
            fusion = how;
            return this;
        }

        public Builder exceptRowId(long rowId) {
            exceptRowId = rowId;
            return this;
        }

        public Query build() {
            return new Query(
                    projections,
                    filter,
                    prefilter,
                    limit,
                    offset,
                    orderBy,
                    withRowId,
                    nearest,
                    text,
                    fusion,
                    exceptRowId);
        }
    }
}
