package io.monodon.models;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;

/// What decides the vector that a model gives a text. A column's metadata records it beside the model's name, which
/// the operator can give to another model.
///
/// @param longText what becomes of a text that passes the model's window
public record ModelIdentity(String id, int dimension, String longText) implements Serializable {
    /// The key of the model's name.
    public static final String NAME = "monodon:embedding-model";

    private static final String ID = "monodon:embedding-id";
    private static final String DIMENSION = "monodon:embedding-dimension";
    private static final String LONG_TEXT = "monodon:embedding-long-text";

    /// What a column of the named model records. The first release recorded nothing, but had one built-in model.
    public static Optional<ModelIdentity> of(String name, Field column) {
        Map<String, String> metadata = column.getMetadata();
        if (!metadata.containsKey(ID)) {
            return Optional.of(MiniLm.CUTTING.identity()).filter(_ -> name.equals(MiniLm.NAME));
        }
        String dimension = metadata.getOrDefault(DIMENSION, "");
        return Optional.of(new ModelIdentity(
                requireNonNull(metadata.get(ID)),
                dimension.matches("\\d{1,9}") ? Integer.parseInt(dimension) : 0,
                metadata.getOrDefault(LONG_TEXT, "")));
    }

    /// That of any column that names a model.
    public static Optional<ModelIdentity> of(Field column) {
        return Optional.ofNullable(column.getMetadata().get(NAME)).flatMap(name -> of(name, column));
    }

    Map<String, String> metadata(String name) {
        return Map.of(NAME, name, ID, id, DIMENSION, Integer.toString(dimension), LONG_TEXT, longText);
    }

    @Override
    public String toString() {
        return "%s (%d dimensions, long text %s)".formatted(id, dimension, longText);
    }
}
