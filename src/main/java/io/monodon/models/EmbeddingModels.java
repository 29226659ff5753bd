package io.monodon.models;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Fields;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.MetadataChanges;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.UpdateConfig;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.MetadataEdits;
import io.monodon.lance.table.Snapshot;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The models that `embed` can name: the built-in one, and the operator's.
public final class EmbeddingModels {

    private static final Pattern VARIABLE =
            Pattern.compile("MONODON_MODEL_(\\w+?)_(URL|ID|KEY|DIMENSION|BATCH_SIZE|REQUESTS_PER_MINUTE)");

    private final Map<String, EmbeddingModel> byName = new TreeMap<>(Map.of(MiniLm.NAME, MiniLm.POOLING));

    private final EmbeddingModel cutting;

    /// Is told of texts before they are embedded, and may refuse them or hold them up.
    public interface Meter {
        void charge(List<String> texts, Cancellation work);
    }

    public EmbeddingModels(Map<String, String> environment) {
        this(environment, (_, _) -> {});
    }

    /// Reads the `MONODON_MODEL_*` variables, and contacts nothing.
    public EmbeddingModels(Map<String, String> environment, Meter meter) {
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
        byName.replaceAll((_, model) -> new MeteredModel(model, meter));
        cutting = new MeteredModel(MiniLm.CUTTING, meter);
    }

    public Map<String, EmbeddingModel> all() {
        return Collections.unmodifiableMap(byName);
    }

    public EmbeddingModel named(String name) {
        EmbeddingModel model = byName.get(name);
        if (model == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "There is no embedding model '" + name + "'; choose from " + String.join(", ", byName.keySet()));
        }
        return model;
    }

    /// The model that made a column, under its name. Fails if that name has since been given to another.
    public EmbeddingModel of(String name, Field column) {
        EmbeddingModel model = named(name);
        ModelIdentity recorded = ModelIdentity.of(name, column).orElse(model.identity());
        if (isOutdated(name, column)) {
            return cutting;
        }
        if (!recorded.equals(model.identity())) {
            throw ErrorCode.INVALID_STATE.error(
                    "Column '%s' was embedded by %s, but the model '%s' is now %s. Set that back, or embed the column again with 'monodon embed'"
                            .formatted(column.getName(), recorded, name, model.identity()));
        }
        return model;
    }

    /// Whether the built-in model made a column as it no longer does. The server embeds such a column again unasked.
    public static boolean isOutdated(String name, Field column) {
        return name.equals(MiniLm.NAME)
                && ModelIdentity.of(name, column).equals(Optional.of(MiniLm.CUTTING.identity()));
    }

    /// Records today's model in those columns that only name it, as the first release left them.
    ///
    /// @param embeddings the name of the model of each column that a version embeds
    public Snapshot record(Dataset table, Function<Snapshot, Map<LanceField, String>> embeddings, Execution execution) {
        Function<Snapshot, Optional<Change>> plan = read -> {
            UpdateConfig.Builder edits = UpdateConfig.newBuilder();
            embeddings.apply(read).forEach((field, name) -> {
                if (byName.containsKey(name)
                        && ModelIdentity.of(name, field.toArrow()).isEmpty()) {
                    edits.putFieldMetadata(
                            field.id(), MetadataEdits.of(named(name).identity().metadata(name), false));
                }
            });
            return Change.of(Transaction.newBuilder().setUpdateConfig(edits))
                    .filter(_ -> edits.getFieldMetadataCount() > 0);
        };
        Snapshot latest = table.latest(Long.MAX_VALUE);
        return plan.apply(latest).isEmpty() ? latest : table.change(execution.cancellation(), plan);
    }

    /// An edit of a field's metadata that records the identity of any model that it names.
    public MetadataChanges.FieldEdit identified(MetadataChanges.FieldEdit edit) {
        String name = edit.changes().get(ModelIdentity.NAME);
        if (name == null) {
            return edit;
        }
        var changes =
                new HashMap<String, @Nullable String>(named(name).identity().metadata(name));
        changes.putAll(edit.changes());
        return new MetadataChanges.FieldEdit(edit.path(), changes, edit.replace());
    }

    /// The column that holds a formula's values.
    public Field column(String name, Formula formula) {
        String model = formula.model();
        if (model == null) {
            return Fields.withNullability(
                    AddColumns.column(name, formula.value().type()), true);
        }
        return column(name, model);
    }

    /// The column that holds a model's vectors, and records the model.
    public Field column(String name, String model) {
        ModelIdentity identity = named(model).identity();
        return vectors(name, identity.dimension(), identity.metadata(model));
    }

    public static Field vectors(String name, int dimension, Map<String, String> metadata) {
        return new Field(
                name,
                new FieldType(true, new ArrowType.FixedSizeList(dimension), null, metadata),
                List.of(Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE))));
    }

    /// A search's text, embedded by the model of the named column, or else of the only one that has a model, with the
    /// column's path.
    public Map.Entry<String, float[]> embed(
            String text, Schema schema, @Nullable String name, Cancellation cancellation) {
        List<Field> columns = (name == null
                        ? schema.getFields()
                        : List.of(Sql.column(name, schema).type()))
                .stream()
                        .filter(field -> field.getMetadata().containsKey(ModelIdentity.NAME))
                        .toList();
        if (columns.size() != 1) {
            throw ErrorCode.INVALID_INPUT.error(
                    columns.isEmpty()
                            ? (name == null ? "No column was" : "Column '" + name + "' was not")
                                    + " made by embed(), so search by a vector"
                            : "Several columns have a model; name one of "
                                    + columns.stream().map(Field::getName).toList());
        }
        if (text.isBlank() || text.length() > EmbeddingModel.LONGEST_TEXT) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The text to embed is blank, or passes " + EmbeddingModel.LONGEST_TEXT + " characters");
        }
        Field column = columns.getFirst();
        return switch (of(requireNonNull(column.getMetadata().get(ModelIdentity.NAME)), column)
                .embed(List.of(text), cancellation)
                .getFirst()) {
            case EmbeddingModel.Embedded(float[] vector) ->
                Map.entry(name == null ? Sql.quote(List.of(column.getName())) : name, vector);
            case EmbeddingModel.Refused(String reason) -> throw ErrorCode.INVALID_INPUT.error(reason);
        };
    }
}
