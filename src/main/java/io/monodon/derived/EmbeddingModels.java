package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.lance.batch.Fields;
import io.monodon.lance.dataset.AddColumns;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.Sql;
import io.monodon.tables.lance.Search;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/// The models that `embed` can name: the built-in one, and the operator's.
public final class EmbeddingModels {
    /// The key, in a vector column's metadata, of the model that made it.
    static final String KEY = "monodon:embedding-model";

    private static final Pattern VARIABLE =
            Pattern.compile("MONODON_MODEL_(\\w+?)_(URL|ID|KEY|DIMENSION|BATCH_SIZE|REQUESTS_PER_MINUTE)");

    private final Map<String, EmbeddingModel> byName = new TreeMap<>(Map.of(MiniLm.NAME, new MiniLm()));

    /// Reads the `MONODON_MODEL_*` variables, and contacts nothing.
    public EmbeddingModels(Map<String, String> environment) {
        var settings = new HashMap<String, Map<String, String>>();
        environment.forEach((variable, value) -> {
            Matcher parts = VARIABLE.matcher(variable);
            if (parts.matches()) {
                settings.computeIfAbsent(parts.group(1).toLowerCase(Locale.ROOT), _ -> new HashMap<>())
                        .put(parts.group(2), value);
            } else if (variable.startsWith("MONODON_MODEL_")) {
                throw ErrorCode.INVALID_INPUT.error(variable + " is not a setting of an embedding model");
            }
        });
        settings.forEach((name, values) -> {
            if (byName.put(name, new RemoteModel(ModelEndpoint.of(name, values))) != null) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The model '" + name + "' is built in; give the endpoint another name");
            }
        });
    }

    public Map<String, EmbeddingModel> all() {
        return Collections.unmodifiableMap(byName);
    }

    EmbeddingModel named(String name) {
        EmbeddingModel model = byName.get(name);
        if (model == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "There is no embedding model '" + name + "'; choose from " + String.join(", ", byName.keySet()));
        }
        return model;
    }

    /// The column that holds a formula's values.
    Field column(String name, Formula formula) {
        String model = formula.model();
        if (model == null) {
            return Fields.withNullability(
                    AddColumns.column(name, formula.value().type()), true);
        }
        return new Field(
                name,
                new FieldType(true, new ArrowType.FixedSizeList(named(model).dimension()), null, Map.of(KEY, model)),
                List.of(Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE))));
    }

    /// A search's text, embedded by the model of the named column, or else of the only column that has one.
    public Search.Subject.Text subject(String text, Cancellation cancellation) {
        return (schema, name) -> {
            List<Field> columns = (name == null
                            ? schema.getFields()
                            : List.of(Sql.column(name, schema).type()))
                    .stream()
                            .filter(field -> field.getMetadata().containsKey(KEY))
                            .toList();
            if (columns.size() != 1) {
                throw ErrorCode.INVALID_INPUT.error(
                        columns.isEmpty()
                                ? (name == null ? "No column was" : "Column '" + name + "' was not")
                                        + " made by embed(), so search by a vector"
                                : "Several columns have a model; name one of "
                                        + columns.stream().map(Field::getName).toList());
            }
            if (text.isBlank() || text.length() > Embedder.LONGEST_TEXT) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The text to embed is blank, or passes " + Embedder.LONGEST_TEXT + " characters");
            }
            Field column = columns.getFirst();
            return switch (named(requireNonNull(column.getMetadata().get(KEY)))
                    .embed(List.of(text), cancellation)
                    .getFirst()) {
                case EmbeddingModel.Embedded(float[] vector) ->
                    Map.entry(name == null ? "`" + column.getName().replace("`", "``") + "`" : name, vector);
                case EmbeddingModel.Refused(String reason) -> throw ErrorCode.INVALID_INPUT.error(reason);
            };
        };
    }
}
