package io.monodon.lance.query;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Layout;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A column that can be searched: each row is a vector or, in a multivector column, a list of them.
record VectorColumn(Expr.Column column, Element element, int dimension, boolean multi) {
    /// The named column, or else the only one whose vectors have this length.
    static VectorColumn find(Schema schema, @Nullable String name, int dimension) {
        if (name != null) {
            return find(schema, name);
        }
        List<VectorColumn> all = within(List.of(), schema.getFields()).toList();
        List<VectorColumn> fitting = all.size() == 1
                ? all
                : all.stream().filter(column -> column.dimension == dimension).toList();
        if (fitting.size() != 1) {
            throw ErrorCode.INVALID_INPUT.error(
                    fitting.isEmpty()
                            ? "No vector column has the query's length of " + dimension
                            : "Several vector columns have the query's length; name one of "
                                    + fitting.stream().map(VectorColumn::name).toList());
        }
        return fitting.getFirst();
    }

    /// The named column, or else the only one.
    static VectorColumn find(Schema schema, @Nullable String name) {
        if (name != null) {
            Expr.Column column = Sql.column(name, schema);
            return of(column)
                    .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("Column '" + name
                            + "' cannot be searched, since it has type " + Fields.describe(column.type())));
        }
        List<VectorColumn> all = within(List.of(), schema.getFields()).toList();
        if (all.size() != 1) {
            throw ErrorCode.INVALID_INPUT.error(
                    all.isEmpty()
                            ? "The table has no vector column"
                            : "The table has several vector columns; name one of "
                                    + all.stream().map(VectorColumn::name).toList());
        }
        return all.getFirst();
    }

    private static Stream<VectorColumn> within(List<String> parent, List<Field> fields) {
        return fields.stream().flatMap(field -> {
            List<String> path =
                    Stream.concat(parent.stream(), Stream.of(field.getName())).toList();
            return field.getType() instanceof ArrowType.Struct
                    ? within(path, field.getChildren())
                    : of(new Expr.Column(path, field)).stream();
        });
    }

    static Optional<VectorColumn> of(Expr.Column column) {
        boolean multi = Layout.of(column.type().getType()) == Layout.LIST;
        Field vector = multi ? column.type().getChildren().getFirst() : column.type();
        if (!(vector.getType() instanceof ArrowType.FixedSizeList list)) {
            return Optional.empty();
        }
        Element element = switch (vector.getChildren().getFirst().getType()) {
            case ArrowType.FloatingPoint real ->
                switch (real.getPrecision()) {
                    case HALF -> Element.FLOAT16;
                    case SINGLE -> Element.FLOAT32;
                    case DOUBLE -> Element.FLOAT64;
                };
            case ArrowType.Int integer
            when integer.getBitWidth() == Byte.SIZE -> integer.getIsSigned() ? Element.INT8 : Element.UINT8;
            default -> null;
        };
        return Optional.ofNullable(element).map(found -> new VectorColumn(column, found, list.getListSize(), multi));
    }

    String name() {
        return String.join(".", column.path());
    }

    /// The metric where neither the search nor an index has one.
    Metric plainMetric() {
        return element == Element.UINT8 ? Metric.HAMMING : Metric.L2;
    }

    long vectorBytes() {
        return (long) dimension * element.bytes();
    }

    /// The metric of a search, after checking that the search suits this column.
    Metric metricOf(Nearest nearest) {
        for (float[] vector : nearest.vectors()) {
            if (vector.length != dimension) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '%s' holds vectors of length %d, but a query vector has length %d"
                                .formatted(name(), dimension, vector.length));
            }
            for (float item : vector) {
                if ((element == Element.UINT8 && item != ((int) item & 0xFF))
                        || (element == Element.INT8 && item != (byte) item)) {
                    throw ErrorCode.INVALID_INPUT.error(
                            "Column '" + name() + "' holds bytes, but a query vector holds " + item);
                }
            }
        }
        Metric metric = Objects.requireNonNullElse(nearest.metric(), plainMetric());
        if (metric == Metric.HAMMING && element != Element.UINT8) {
            throw ErrorCode.INVALID_INPUT.error("The hamming distance needs uint8 vectors, but column '" + name()
                    + "' has type " + Fields.describe(column.type()));
        }
        return metric;
    }
}
