package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import ai.djl.util.Utils;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.langchain4j.model.embedding.onnx.AbstractInProcessEmbeddingModel;
import dev.langchain4j.model.embedding.onnx.OnnxBertBiEncoder;
import dev.langchain4j.model.embedding.onnx.PoolingMode;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The built-in sentence embedder, all-MiniLM-L6-v2 with 8-bit weights. It runs in this process, loads on first use,
/// and may be called from any thread.
public final class MiniLm implements EmbeddingModel {
    static final String NAME = "minilm";

    public static final int DIMENSION = 384;

    private static final String FILES = "/all-minilm-l6-v2-q";

    private static @Nullable Encoder loaded;

    MiniLm() {}

    @Override
    public int dimension() {
        return DIMENSION;
    }

    @Override
    public List<Answer> embed(List<String> texts, Cancellation cancellation) {
        var answers = new Answer[texts.size()];
        Workers.forEach(answers.length, i -> {
            cancellation.check();
            try {
                answers[i] = new Embedded(embed(texts.get(i)));
            } catch (IllegalArgumentException e) {
                answers[i] = new Refused("The model '" + NAME + "' refused the text: " + e.getMessage());
            }
        });
        return List.of(answers);
    }

    /// A vector of length one. The text must not be blank.
    public static float[] embed(String text) {
        if (text.isBlank()) {
            throw ErrorCode.INVALID_INPUT.error("A blank text has no embedding");
        }
        return encoder().embed(text).content().vector();
    }

    private static synchronized Encoder encoder() {
        if (loaded == null) {
            // The libraries find their files through the thread's class loader, which a pool's threads lack.
            Thread thread = Thread.currentThread();
            ClassLoader before = thread.getContextClassLoader();
            thread.setContextClassLoader(MiniLm.class.getClassLoader());
            try {
                loaded = load();
            } catch (OrtException | IOException | LinkageError e) {
                throw new IllegalStateException("The built-in model cannot be loaded", e);
            } finally {
                thread.setContextClassLoader(before);
            }
        }
        return loaded;
    }

    /// Unless it is offline, the tokenizer's library asks the cloud's metadata service who it is and reports that.
    private static Encoder load() throws OrtException, IOException {
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        // On a machine with a GPU it would want a build that is not in its jar.
        System.setProperty("RUST_FLAVOR", "cpu");
        // The environment comes before the properties.
        if (!Utils.isOfflineMode()) {
            throw ErrorCode.INVALID_STATE.error(
                    "The built-in model runs only offline: unset DJL_OFFLINE or set it to true");
        }
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        runtime.setTelemetry(false);
        try (var options = new OrtSession.SessionOptions();
                InputStream weights = requireNonNull(MiniLm.class.getResourceAsStream(FILES + ".onnx"));
                InputStream words = requireNonNull(MiniLm.class.getResourceAsStream(FILES + "-tokenizer.json"))) {
            // Texts run side by side instead, on threads that give way to requests.
            options.setIntraOpNumThreads(1);
            return new Encoder(new OnnxBertBiEncoder(
                    runtime, runtime.createSession(weights.readAllBytes(), options), words, PoolingMode.MEAN));
        }
    }

    private static final class Encoder extends AbstractInProcessEmbeddingModel {
        private final OnnxBertBiEncoder model;

        Encoder(OnnxBertBiEncoder model) {
            super(Runnable::run);
            this.model = model;
        }

        @Override
        protected OnnxBertBiEncoder model() {
            return model;
        }
    }
}
