package io.monodon.derived;

import ai.djl.util.Utils;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.embedding.onnx.allminilml6v2q.AllMiniLmL6V2QuantizedEmbeddingModel;
import io.monodon.base.ErrorCode;

/// The built-in sentence embedder, all-MiniLM-L6-v2 with 8-bit weights. It runs in this process, loads on first use,
/// and may be called from any thread.
public final class MiniLm {
    public static final int DIMENSION = 384;

    private MiniLm() {}

    /// A vector of length one. The text must not be blank.
    public static float[] embed(String text) {
        if (text.isBlank()) {
            throw ErrorCode.INVALID_INPUT.error("A blank text has no embedding");
        }
        return Loaded.MODEL.embed(text).content().vector();
    }

    private static final class Loaded {
        static final EmbeddingModel MODEL = load();

        /// Unless it is offline, the tokenizer's library asks the cloud's metadata service who it is and reports that.
        private static EmbeddingModel load() {
            System.setProperty("ai.djl.offline", "true");
            System.setProperty("OPT_OUT_TRACKING", "true");
            // The environment comes before the properties.
            if (!Utils.isOfflineMode()) {
                throw new IllegalStateException(
                        "The built-in model runs only offline: unset DJL_OFFLINE or set it to true");
            }
            return new AllMiniLmL6V2QuantizedEmbeddingModel(Runnable::run);
        }
    }
}
