package io.monodon.lance.index.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.proto.TextDetails;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// How an index turns text into tokens.
///
/// @param lengthLimit tokens of this many bytes or more are dropped
/// @param customStopWords null for the language's own
record TextOptions(
        String tokenizer,
        String language,
        boolean positions,
        @Nullable Integer lengthLimit,
        boolean lowerCase,
        boolean stem,
        boolean dropStopWords,
        @Nullable List<String> customStopWords,
        boolean fold,
        int shortestGram,
        int longestGram,
        boolean prefixOnly) {
    static final int FORMAT = 2;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String LENGTH_LIMIT = "max_token_length";
    private static final int LONGEST_GRAM = 64;
    private static final List<String> TOKENIZERS = List.of("simple", "whitespace", "raw", "ngram");

    /// Fails unless the tokens would be exactly those that Lance makes.
    static TextOptions of(IndexRequest request) {
        Map<String, String> given = request.parameters();
        int shortest = request.findNumber("min_ngram_length", 1, LONGEST_GRAM).orElse(3);
        String tokenizer = choice(given, "base_tokenizer", TOKENIZERS);
        boolean ofWords = !tokenizer.equals("ngram");
        var options = new TextOptions(
                tokenizer,
                choice(given, "language", List.of("English")),
                flag(given, "with_position", false),
                "null".equals(given.get(LENGTH_LIMIT))
                        ? null
                        : request.findNumber(LENGTH_LIMIT, 1, Integer.MAX_VALUE).orElse(40),
                flag(given, "lower_case", true),
                flag(given, "stem", ofWords),
                flag(given, "remove_stop_words", ofWords),
                words(given.getOrDefault("custom_stop_words", "null")),
                flag(given, "ascii_folding", true),
                shortest,
                request.findNumber("max_ngram_length", shortest, LONGEST_GRAM).orElse(Math.max(3, shortest)),
                flag(given, "prefix_only", false));
        choice(given, "lance_tokenizer", List.of("text"));
        choice(given, "block_size", List.of(String.valueOf(Postings.BLOCK)));
        choice(given, "document_granularity", List.of("row"));
        return options;
    }

    /// The parameters of a request, from the JSON that an index stores.
    static Map<String, String> parametersIn(String stored) {
        return parse(stored, ErrorCode.DAMAGED_FILE, "An index's 'params'")
                .propertyStream()
                .filter(entry -> !entry.getValue().isNull() || entry.getKey().equals(LENGTH_LIMIT))
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> entry.getValue().isTextual()
                                ? entry.getValue().textValue()
                                : entry.getValue().toString()));
    }

    static JsonNode parse(String json, ErrorCode code, String what) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw code.error(what + " is not valid JSON", e);
        }
    }

    /// The first of the supported values is the default.
    private static String choice(Map<String, String> given, String name, List<String> supported) {
        String value = given.getOrDefault(name, supported.getFirst());
        return supported.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNSUPPORTED.error(
                        "Full-text search supports %s as '%s', not '%s'".formatted(supported, name, value)));
    }

    private static boolean flag(Map<String, String> given, String name, boolean unset) {
        return switch (given.getOrDefault(name, String.valueOf(unset))) {
            case "true" -> true;
            case "false" -> false;
            default -> throw ErrorCode.INVALID_INPUT.error("'" + name + "' must be true or false");
        };
    }

    private static @Nullable List<String> words(String json) {
        JsonNode words = parse(json, ErrorCode.INVALID_INPUT, "'custom_stop_words'");
        if (words.isNull()) {
            return null;
        }
        if (!words.isArray() || !words.valueStream().allMatch(JsonNode::isTextual)) {
            throw ErrorCode.INVALID_INPUT.error("'custom_stop_words' must be an array of strings");
        }
        return words.valueStream().map(JsonNode::textValue).toList();
    }

    String toJson() {
        ObjectNode json = JSON.createObjectNode()
                .put("lance_tokenizer", "text")
                .put("base_tokenizer", tokenizer)
                .put("language", language)
                .put("with_position", positions)
                .put(LENGTH_LIMIT, lengthLimit)
                .put("lower_case", lowerCase)
                .put("stem", stem)
                .put("remove_stop_words", dropStopWords)
                .putPOJO("custom_stop_words", customStopWords)
                .put("ascii_folding", fold)
                .put("min_ngram_length", shortestGram)
                .put("max_ngram_length", longestGram)
                .put("prefix_only", prefixOnly)
                .put("block_size", Postings.BLOCK);
        return json.toString();
    }

    TextDetails toDetails() {
        var details = TextDetails.newBuilder()
                .setTokenizer(tokenizer)
                .setLanguage('"' + language + '"')
                .setPositions(positions)
                .setLowerCase(lowerCase)
                .setStem(stem)
                .setDropStopWords(dropStopWords)
                .setFold(fold)
                .setShortestGram(shortestGram)
                .setLongestGram(longestGram)
                .setPrefixOnly(prefixOnly)
                .setBlockSize(Postings.BLOCK)
                .setPostingFormat(FORMAT);
        return (lengthLimit == null ? details : details.setLengthLimit(lengthLimit)).build();
    }
}
