package io.monodon.querylog;

import io.monodon.base.MonodonException;
import io.monodon.db.QueryLogRows;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Operator;
import io.monodon.lance.expr.functions.Like;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.tables.read.TableSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The indexes that a query can use, told from its text and the table's columns. Whether the table has them is asked
/// only when the log is read.
final class UsableIndexes {
    private static final int MOST_SCALAR = 3;
    private static final int LONGEST_FILTER = 100_000;

    private final UUID table;
    private final Schema columns;

    private UsableIndexes(UUID table, Schema columns) {
        this.table = table;
        this.columns = columns;
    }

    static List<QueryLogRows.Usable> of(UUID table, TableSnapshot snapshot, Query query) {
        var indexes = new UsableIndexes(table, snapshot.schema());
        try {
            return Stream.of(
                            indexes.vector(query.nearest()), indexes.text(query.text()), indexes.scalar(query.filter()))
                    .flatMap(Function.identity())
                    .distinct()
                    .toList();
        } catch (MonodonException _) {
            // It names a row id, which needs no index, or is not valid.
            return List.of();
        }
    }

    private QueryLogRows.Usable usable(List<String> column, IndexKind kind) {
        return new QueryLogRows.Usable(table, column, kind.name(), null);
    }

    private Stream<QueryLogRows.Usable> vector(@Nullable Nearest search) {
        if (search == null || search.options().bypass()) {
            return Stream.empty();
        }
        Stream<Expr.Column> searched = search.column() != null
                ? Stream.of(Sql.column(search.column(), columns))
                : columns.getFields().stream()
                        .filter(field -> field.getType()
                                .equals(new ArrowType.FixedSizeList(
                                        search.vectors().getFirst().length)))
                        .map(Expr.Column::new);
        return searched.map(column -> {
            boolean bytes =
                    column.type().getChildren().stream().anyMatch(item -> item.getType() instanceof ArrowType.Int);
            return new QueryLogRows.Usable(
                    table,
                    column.path(),
                    (bytes ? IndexKind.IVF_FLAT : IndexKind.IVF_SQ).name(),
                    search.metric() == null ? null : search.metric().label());
        });
    }

    private Stream<QueryLogRows.Usable> text(@Nullable TextQuery search) {
        return switch (search) {
            case null -> Stream.empty();
            case TextQuery.Match match -> textIn(match.column());
            case TextQuery.Phrase phrase -> textIn(phrase.column());
            case TextQuery.Demote demote -> text(demote.positive());
            case TextQuery.Best best -> best.choices().stream().flatMap(this::text);
            case TextQuery.Clauses clauses ->
                Stream.concat(clauses.must().stream(), clauses.should().stream())
                        .flatMap(this::text);
        };
    }

    private Stream<QueryLogRows.Usable> textIn(@Nullable String column) {
        return Stream.ofNullable(column)
                .map(name -> usable(Sql.column(name, columns).path(), IndexKind.FTS));
    }

    private Stream<QueryLogRows.Usable> scalar(@Nullable String filter) {
        return filter == null || filter.length() > LONGEST_FILTER
                ? Stream.empty()
                : serving(Sql.filter(filter, columns)).stream().distinct().limit(MOST_SCALAR);
    }

    /// Only terms that tend to keep few rows count, since a scan is quicker for the others.
    private List<QueryLogRows.Usable> serving(Expr term) {
        if (term instanceof Expr.Junction junction) {
            List<List<QueryLogRows.Usable>> each = junction.arguments().stream()
                    .sorted(Comparator.comparing(part -> !isEquality(part)))
                    .map(this::serving)
                    .toList();
            return junction.all() || each.stream().noneMatch(List::isEmpty)
                    ? each.stream().flatMap(List::stream).toList()
                    : List.of();
        }
        Like.Literals pattern = Like.literalsOf(term);
        if (pattern != null) {
            return List.of(usable(pattern.column().path(), pattern.prefix() ? IndexKind.BTREE : IndexKind.NGRAM));
        }
        if (term.arguments().isEmpty() || !(term.arguments().getFirst() instanceof Expr.Column column)) {
            return List.of();
        }
        boolean constant = term.arguments().getLast() instanceof Expr.Constant;
        ArrowType type = column.type().getType();
        boolean keyed = !type.isComplex() && !(type instanceof ArrowType.Bool);
        return switch (term) {
            case Expr.Comparison comparison
            when keyed && constant && comparison.operator() != Operator.NOT_EQUAL ->
                List.of(usable(column.path(), IndexKind.BTREE));
            case Expr.In _ when keyed -> List.of(usable(column.path(), IndexKind.BTREE));
            case Expr.Call call
            when constant && call.name().startsWith("array_has") ->
                List.of(usable(column.path(), IndexKind.LABEL_LIST));
            default -> List.of();
        };
    }

    private static boolean isEquality(Expr term) {
        return term instanceof Expr.In
                || (term instanceof Expr.Comparison comparison && comparison.operator() == Operator.EQUAL);
    }
}
