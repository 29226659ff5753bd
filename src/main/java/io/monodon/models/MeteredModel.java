package io.monodon.models;

import io.monodon.base.Cancellation;
import java.util.List;

/// A model that tells a meter of its texts before it embeds them.
record MeteredModel(EmbeddingModel model, EmbeddingModels.Meter meter) implements EmbeddingModel {
    @Override
    public ModelIdentity identity() {
        return model.identity();
    }

    @Override
    public boolean agreesWith(ModelIdentity other, String text) {
        return model.agreesWith(other, text);
    }

    @Override
    public List<Answer> embed(List<String> texts, Cancellation cancellation) {
        meter.charge(texts, cancellation);
        return model.embed(texts, cancellation);
    }
}
