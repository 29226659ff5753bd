package io.monodon.sql.catalog;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.model.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Which names are wanted, so that the others need not be listed or opened.
public final class NameFilter {
    public static final NameFilter ANY = new NameFilter(List.of(), null);

    private static final Field NAME = Fields.named(Types.TEXT, "name");

    private final List<Expr> terms;
    private final @Nullable Execution execution;

    private NameFilter(List<Expr> terms, @Nullable Execution execution) {
        this.terms = terms;
        this.execution = execution;
    }

    /// The terms of a condition that speak of one column alone.
    static NameFilter of(@Nullable Expr condition, String column, Execution execution) {
        return new NameFilter(
                termsOf(condition)
                        .filter(term ->
                                Expr.columnNames(term).distinct().toList().equals(List.of(column)))
                        .toList(),
                execution);
    }

    /// @param pattern as in `LIKE`, with a backslash to escape
    public static NameFilter like(String pattern, Execution execution) {
        boolean plain = !pattern.replaceAll("(?s)\\\\.", "").matches("(?s).*[%_].*");
        String text = plain ? pattern.replaceAll("(?s)\\\\(.)", "$1") : pattern;
        String condition = (plain ? "name = '" : "name LIKE '") + text.replace("'", "''") + "'";
        return of(Sql.filter(condition, new Schema(List.of(NAME))), NAME.getName(), execution);
    }

    private static Stream<Expr> termsOf(@Nullable Expr condition) {
        return condition instanceof Expr.Junction junction && junction.all()
                ? junction.arguments().stream().flatMap(NameFilter::termsOf)
                : Stream.ofNullable(condition);
    }

    /// The wanted names in order, if the filter spells them out.
    Optional<List<String>> listed() {
        return terms.stream()
                .flatMap(term -> valuesOf(term).stream())
                .findFirst()
                .map(values -> keep(
                        values.stream()
                                .map(Object::toString)
                                .filter(Name::isStorable)
                                .distinct()
                                .sorted()
                                .toList(),
                        name -> name));
    }

    private static Optional<List<Object>> valuesOf(Expr term) {
        return switch (term) {
            case Expr.In in
            when in.value() instanceof Expr.Column -> Optional.of(in.constants().values());
            case Expr.Comparison test
            when test.operator().symbol().equals("=")
                    && test.left() instanceof Expr.Column
                    && test.right() instanceof Expr.Constant constant
                    && constant.value() instanceof String value -> Optional.of(List.of(value));
            default -> Optional.empty();
        };
    }

    <T> List<T> keep(List<T> items, Function<T, String> nameOf) {
        if (execution == null || terms.isEmpty() || items.isEmpty()) {
            return items;
        }
        try (FieldVector names = ValueWriter.vector(
                NAME, items.stream().<@Nullable Object>map(nameOf).toList(), execution.allocator())) {
            return new Input(items.size(), _ -> names, execution.cancellation())
                    .matches(terms.size() == 1 ? terms.getFirst() : new Expr.Junction(true, terms)).stream()
                            .mapToObj(items::get)
                            .toList();
        }
    }
}
