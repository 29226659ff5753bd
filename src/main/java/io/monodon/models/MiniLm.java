package io.monodon.models;

import static java.util.Objects.requireNonNull;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.djl.util.Utils;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The built-in sentence embedder, all-MiniLM-L6-v2 with 8-bit weights. It runs in this process, loads on first use,
/// and may be called from any thread.
public final class MiniLm implements EmbeddingModel {
    static final String NAME = "minilm";

    public static final int DIMENSION = 384;

    private static final String ID = "all-MiniLM-L6-v2-q";

    /// The model was trained on 256 tokens, two of which mark the ends.
    static final MiniLm POOLING = new MiniLm("pooled over windows of 256 tokens", Integer.MAX_VALUE);

    /// How the first release embedded. Its columns are searched in this way until they are embedded again, and their
    /// tagged versions for good.
    static final MiniLm CUTTING = new MiniLm("cut after 126 tokens", 126);

    private static final int WINDOW = 254;
    private static final String FILES = "/all-minilm-l6-v2-q";

    private static @Nullable Encoder loaded;

    private final ModelIdentity identity;
    private final int mostTokens;

    private MiniLm(String longText, int mostTokens) {
        identity = new ModelIdentity(ID, DIMENSION, longText);
        this.mostTokens = mostTokens;
    }

    @Override
    public ModelIdentity identity() {
        return identity;
    }

    @Override
    public boolean agreesWith(ModelIdentity other, String text) {
        return other.equals(identity)
                || (other.equals(CUTTING.identity) && encoder().tokens(text).length <= CUTTING.mostTokens);
    }

    @Override
    public List<Answer> embed(List<String> texts, Cancellation cancellation) {
        var answers = new Answer[texts.size()];
        Workers.forEach(answers.length, i -> {
            cancellation.check();
            answers[i] = answer(texts.get(i), cancellation);
        });
        return List.of(answers);
    }

    /// The mean over all tokens, each of which is seen within one of the text's windows. These are equally long, so
    /// that the last is not a few words without their context.
    private Answer answer(String text, Cancellation cancellation) {
        Encoder encoder = encoder();
        long[] tokens = encoder.tokens(text);
        int count = Math.min(tokens.length, mostTokens);
        if (count == 0) {
            return new Refused("The model '" + NAME + "' refused the text: it has no words");
        }
        var sum = new double[DIMENSION];
        int windows = Math.ceilDiv(count, WINDOW);
        for (long window = 0; window < windows; window++) {
            cancellation.check();
            int start = (int) (count * window / windows);
            encoder.addTo(sum, Arrays.copyOfRange(tokens, start, (int) (count * (window + 1) / windows)));
        }
        double length = Math.sqrt(Arrays.stream(sum).map(value -> value * value).sum());
        var vector = new float[DIMENSION];
        for (int i = 0; i < DIMENSION; i++) {
            vector[i] = (float) (sum[i] / length);
        }
        return new Embedded(vector);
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
            return new Encoder(
                    runtime.createSession(weights.readAllBytes(), options),
                    // Its file asks for both, at 128 tokens.
                    HuggingFaceTokenizer.newInstance(words, Map.of("padding", "false", "truncation", "false")));
        }
    }

    private record Encoder(OrtSession session, HuggingFaceTokenizer tokenizer) {
        /// The ids of `[CLS]` and `[SEP]`.
        private static final long START = 101;

        private static final long END = 102;

        long[] tokens(String text) {
            return tokenizer.encode(text, false, false).getIds();
        }

        /// Adds the vector of each token of a window.
        void addTo(double[] sum, long[] window) {
            var ids = new long[window.length + 2];
            ids[0] = START;
            System.arraycopy(window, 0, ids, 1, window.length);
            ids[ids.length - 1] = END;
            var attended = new long[ids.length];
            Arrays.fill(attended, 1);
            try (OnnxTensor tokens = tensor(ids);
                    OnnxTensor mask = tensor(attended);
                    OnnxTensor types = tensor(new long[ids.length]);
                    OrtSession.Result result =
                            session.run(Map.of("input_ids", tokens, "attention_mask", mask, "token_type_ids", types))) {
                FloatBuffer values = ((OnnxTensor) result.get(0)).getFloatBuffer();
                for (int i = 0; i < values.limit(); i++) {
                    sum[i % DIMENSION] += values.get(i);
                }
            } catch (OrtException e) {
                throw new IllegalStateException("The built-in model failed", e);
            }
        }

        private static OnnxTensor tensor(long[] values) throws OrtException {
            return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), new long[][] {values});
        }
    }
}
