package io.monodon.models;

import io.monodon.base.Cancellation;
import java.util.List;

/// Turns texts into vectors. Any thread may call it.
public interface EmbeddingModel {
    /// In characters. Longer texts are for `chunk`.
    int LONGEST_TEXT = 100_000;

    /// What became of one text.
    sealed interface Answer {}

    @SuppressWarnings("ArrayRecordComponent") // Vectors are many, and are never compared.
    record Embedded(float[] vector) implements Answer {}

    record Refused(String reason) implements Answer {}

    ModelIdentity identity();

    default int dimension() {
        return identity().dimension();
    }

    /// Whether another model gives this text the same vector.
    default boolean agreesWith(ModelIdentity other, String text) {
        return identity().equals(other);
    }

    /// An answer for each text, none of which may be blank. Throws when the model as a whole fails.
    List<Answer> embed(List<String> texts, Cancellation cancellation);
}
