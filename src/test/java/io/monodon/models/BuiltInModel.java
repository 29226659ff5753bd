package io.monodon.models;

import io.monodon.base.Cancellation;
import java.util.List;

/// The built-in model, for one text at a time.
public final class BuiltInModel {
    private BuiltInModel() {}

    public static float[] embed(String text) {
        return ((EmbeddingModel.Embedded) MiniLm.POOLING
                        .embed(List.of(text), Cancellation.withoutDeadline())
                        .getFirst())
                .vector();
    }
}
