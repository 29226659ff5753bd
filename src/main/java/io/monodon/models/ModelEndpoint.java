package io.monodon.models;

import io.monodon.base.ErrorCode;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/// The operator's settings for a model behind an OpenAI-compatible API.
///
/// @param id what the API calls the model
record ModelEndpoint(
        String name, URI url, String id, @Nullable String key, int dimension, int batchSize, int requestsPerMinute) {
    /// From the ends of the `MONODON_MODEL_<NAME>_` variables.
    static ModelEndpoint of(String name, Map<String, String> settings) {
        String prefix = "MONODON_MODEL_" + name.toUpperCase(Locale.ROOT) + "_";
        String base = settings.getOrDefault("URL", "");
        if (!base.matches("https?://[^\\s/?#@]+(/[^\\s?#]*)?")) {
            throw ErrorCode.INVALID_INPUT.error(prefix + "URL must be the API's base, such as https://HOST/v1");
        }
        String key = settings.get("KEY");
        if (key != null && !key.strip().matches("\\p{Graph}+")) {
            throw ErrorCode.INVALID_INPUT.error(prefix + "KEY is empty, or holds a character that no header can");
        }
        ToIntBiFunction<String, String> number = (setting, fallback) -> {
            String text = settings.getOrDefault(setting, fallback);
            if (!text.matches("[1-9]\\d{0,5}")) {
                throw ErrorCode.INVALID_INPUT.error(prefix + setting + " must be a number from 1 to 999999");
            }
            return Integer.parseInt(text);
        };
        return new ModelEndpoint(
                name,
                URI.create(base.replaceFirst("(/embeddings)?/*$", "") + "/embeddings"),
                settings.getOrDefault("ID", name),
                key == null ? null : key.strip(),
                number.applyAsInt("DIMENSION", ""),
                number.applyAsInt("BATCH_SIZE", "64"),
                number.applyAsInt("REQUESTS_PER_MINUTE", "600"));
    }

    /// Leaves the key out.
    @Override
    public String toString() {
        return "The model '" + name + "'";
    }
}
