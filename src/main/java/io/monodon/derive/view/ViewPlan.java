package io.monodon.derive.view;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.parse.Select;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import io.monodon.models.EmbeddingModels;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A view's query, bound to its source's columns.
///
/// @param before the filter, if it can be applied before rows are multiplied
/// @param list what makes a row of each of its elements, which the outputs see as `element`
/// @param after the filter, if it reads the element
/// @param inputs the source's columns that are read
public record ViewPlan(
        @Nullable Expr before,
        @Nullable Expr list,
        @Nullable Field element,
        @Nullable Expr after,
        List<Output> outputs,
        List<String> inputs,
        long limit) {
    record Output(Field field, Formula formula) {}

    /// The query with today's columns in place of `*`. Otherwise whoever may alter the view could draw into it, with
    /// its owner's grants, a column that the source gains later.
    public static String spellOut(String sql, SourceVersion source) {
        Select query = Select.parse(sql);
        var names = new ArrayList<>(Origins.otherColumns(source));
        if (query.unnest() != null) {
            String element = query.unnest().name();
            names.remove(element);
            if (query.items().stream().noneMatch(item -> item.name().equals(element))) {
                names.add(element);
            }
        }
        return Select.spellOut(sql, names);
    }

    /// @param sql a query that is [spelled out][#spellOut]
    public static ViewPlan of(String sql, SourceVersion source, EmbeddingModels models) {
        Select query = Select.parse(sql);
        Schema table = source.schema();
        var scope = new ArrayList<>(table.getFields());
        Expr list = null;
        Field element = null;
        if (query.unnest() != null) {
            String name = query.unnest().name();
            list = list(Formula.of(query.unnest().sql(), table));
            element = Fields.withNullability(
                    Fields.named(list.type().getChildren().getFirst(), name), true);
            scope.removeIf(field -> field.getName().equals(name));
            scope.add(element);
        }
        var visible = new Schema(scope);
        List<Output> outputs = query.items().stream()
                .map(item -> {
                    Formula formula = Formula.of(item.sql(), visible);
                    return new Output(models.column(item.name(), formula), formula);
                })
                .toList();
        Expr filter = query.filter() == null ? null : Formula.filter(query.filter(), visible);
        String own = element == null ? null : element.getName();
        boolean late = Expr.columnNames(filter).anyMatch(name -> name.equals(own));
        Stream<String> read = Stream.concat(
                Expr.columnNames(filter), outputs.stream().flatMap(output -> output.formula.inputs().stream()));
        List<String> inputs = Stream.concat(Expr.columnNames(list), read.filter(name -> !name.equals(own)))
                .distinct()
                .toList();
        source.checkReadable(inputs);
        return new ViewPlan(late ? null : filter, list, element, late ? filter : null, outputs, inputs, query.limit());
    }

    private static Expr list(Formula formula) {
        ArrowType type = formula.value().type().getType();
        if (formula.model() != null
                || !(type instanceof ArrowType.List
                        || type instanceof ArrowType.LargeList
                        || type instanceof ArrowType.FixedSizeList)) {
            throw ErrorCode.INVALID_INPUT.error("'unnest' needs a list, such as chunk(body, 500), but has "
                    + Fields.describe(formula.value().type()));
        }
        return formula.value();
    }

    List<Field> embeddings() {
        return outputs.stream()
                .filter(output -> output.formula.model() != null)
                .map(Output::field)
                .toList();
    }

    /// The columns that are the source's, under the same names.
    public Set<String> copies() {
        return outputs.stream()
                .filter(output -> output.formula.model() == null
                        && output.formula.value() instanceof Expr.Column column
                        && column.path().equals(List.of(output.field.getName())))
                .map(output -> output.field.getName())
                .filter(name -> element == null || !name.equals(element.getName()))
                .collect(Collectors.toSet());
    }

    /// The name of the model of each embedding, by the column that a version of the view has for it.
    Map<LanceField, String> embeddingsIn(Snapshot view) {
        var models = new LinkedHashMap<LanceField, String>();
        for (Output output : outputs) {
            String model = output.formula.model();
            if (model != null) {
                view.schema().find(output.field.getName()).ifPresent(field -> models.put(field, model));
            }
        }
        return models;
    }

    /// The view's columns.
    public Schema schema(long revision) {
        return new Schema(
                Stream.concat(outputs.stream().map(Output::field), Stream.of(Origins.field(embeddings(), revision)))
                        .toList());
    }
}
