package io.monodon.lance.index.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.stem.Language;
import io.monodon.lance.index.stem.StopWords;
import io.monodon.lance.proto.TextDetails;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// How an index turns text into tokens.
///
/// @param lengthLimit tokens of this many bytes or more are dropped
/// @param customStopWords null for the language's own
/// @param older whether the stemmer and the stop words are those of Lance 7
/// @param keepsStems whether a word stays although its stem is a stop word, as `canned` does. No stored index has those
record TextOptions(
        Tokenizer tokenizer,
        Language language,
        boolean positions,
        @Nullable Integer lengthLimit,
        boolean lowerCase,
        boolean stem,
        boolean dropStopWords,
        @Nullable List<String> customStopWords,
        boolean fold,
        int shortestGram,
        int longestGram,
        boolean prefixOnly,
        boolean older,
        boolean keepsStems) {
    static final int FORMAT = 2;
    private static final String BLOCK_SIZE = "block_size";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String LENGTH_LIMIT = "max_token_length";
    private static final int USUAL_LIMIT = 40;
    private static final int LONGEST_GRAM = 64;

    /// Fails unless the tokens would be exactly those that Lance makes.
    static TextOptions of(IndexRequest request) {
        Map<String, String> given = request.parameters();
        int shortest = request.findNumber("min_ngram_length", 1, LONGEST_GRAM).orElse(3);
        Tokenizer tokenizer = choice(given, "base_tokenizer", Tokenizer.NAMED, Tokenizer::label);
        boolean ofWords = tokenizer != Tokenizer.NGRAM;
        var options = new TextOptions(
                tokenizer,
                choice(given, "language", List.of(Language.values()), Language::label),
                flag(given, "with_position", false),
                "null".equals(given.get(LENGTH_LIMIT))
                        ? null
                        : request.findNumber(LENGTH_LIMIT, 1, Integer.MAX_VALUE).orElse(USUAL_LIMIT),
                flag(given, "lower_case", true),
                flag(given, "stem", ofWords),
                flag(given, "remove_stop_words", ofWords),
                words(given.getOrDefault("custom_stop_words", "null")),
                flag(given, "ascii_folding", true),
                shortest,
                request.findNumber("max_ngram_length", shortest, LONGEST_GRAM).orElse(Math.max(3, shortest)),
                flag(given, "prefix_only", false),
                false,
                false);
        choice(given, "lance_tokenizer", List.of("text"), String::valueOf);
        choice(given, BLOCK_SIZE, List.of(Postings.BLOCK), String::valueOf);
        choice(given, "document_granularity", List.of("row"), String::valueOf);
        return options;
    }

    Set<String> stopWords() {
        if (!dropStopWords || customStopWords != null) {
            return dropStopWords ? Set.copyOf(Objects.requireNonNull(customStopWords)) : Set.of();
        }
        if (older) {
            return StopWords.ofOlderEnglish();
        }
        return dropsForeignWords() ? StopWords.ofEveryLanguage() : StopWords.agreed(language);
    }

    /// Whether the stop words depend on the release of Lance that builds the index.
    boolean leavesStopWordsOpen() {
        return dropStopWords && customStopWords == null && !older;
    }

    /// Unless it is given a list, Lance's `icu` drops the stop words of every language, such as `dog`, `sea` and `war`.
    boolean dropsForeignWords() {
        return dropStopWords
                && customStopWords == null
                && (tokenizer == Tokenizer.ICU || tokenizer == Tokenizer.ICU_SPLIT);
    }

    /// Whether the tokens that Lance 7 made with these options can be made here.
    boolean knowsOlder() {
        return language == Language.ENGLISH && tokenizer != Tokenizer.ICU && tokenizer != Tokenizer.ICU_SPLIT;
    }

    TextOptions asOlder() {
        return with(tokenizer, customStopWords, true);
    }

    /// The options that find what a user expects of these: words in scripts without spaces, and the words that only
    /// other languages drop.
    TextOptions mended() {
        if (tokenizer == Tokenizer.SIMPLE || isIcuForSimple()) {
            return with(Tokenizer.MIXED, asSimple().customStopWords, older);
        }
        return dropsForeignWords() ? with(tokenizer, ownStopWords(), false) : this;
    }

    /// These options, unless they would lose a query's word to the default limit of length, or all its words for their
    /// stems. No index has those words, so the rows are then read.
    TextOptions finding(String query) {
        List<String> tokens = new Analyzer(this).tokens(query);
        Integer limit = Objects.equals(lengthLimit, USUAL_LIMIT) ? null : lengthLimit;
        TextOptions wider = with(tokenizer, limit, customStopWords, older, tokens.isEmpty());
        return new Analyzer(wider).tokens(query).equals(tokens) ? this : wider;
    }

    /// Whether this is the `icu` that the first release put in the place of `simple`, which keeps `report.pdf` as one
    /// word. Only that one has Lance 13's stop words in ascending order.
    boolean isIcuForSimple() {
        return tokenizer == Tokenizer.ICU
                && StopWords.of(language).stream().sorted().toList().equals(customStopWords);
    }

    /// These options with `simple` back in its place.
    TextOptions asSimple() {
        return with(
                Tokenizer.SIMPLE,
                isIcuForSimple() || ownStopWords().equals(customStopWords) ? null : customStopWords,
                older);
    }

    private List<String> ownStopWords() {
        return StopWords.agreed(language).stream().sorted().toList();
    }

    private TextOptions with(Tokenizer splitter, @Nullable List<String> words, boolean ofLance7) {
        return with(splitter, lengthLimit, words, ofLance7, keepsStems);
    }

    private TextOptions with(
            Tokenizer splitter,
            @Nullable Integer limit,
            @Nullable List<String> words,
            boolean ofLance7,
            boolean stems) {
        return new TextOptions(
                splitter,
                language,
                positions,
                limit,
                lowerCase,
                stem,
                dropStopWords,
                words,
                fold,
                shortestGram,
                longestGram,
                prefixOnly,
                ofLance7,
                stems);
    }

    /// The parameters of a request, from the JSON that an index stores.
    static Map<String, String> parametersIn(String stored) {
        return parse(stored, ErrorCode.DAMAGED_FILE, "An index's 'params'")
                .propertyStream()
                .filter(entry -> !entry.getKey().equals(BLOCK_SIZE))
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
    private static <T> T choice(Map<String, String> given, String name, List<T> supported, Function<T, String> label) {
        String value = given.getOrDefault(name, label.apply(supported.getFirst()));
        return supported.stream()
                .filter(choice -> label.apply(choice).equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNSUPPORTED.error("Full-text search supports %s as '%s', not '%s'"
                        .formatted(supported.stream().map(label).toList(), name, value)));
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
        // Lance would take `icu/split` without a list to drop the words of every language.
        boolean listed = tokenizer == Tokenizer.MIXED && dropStopWords && customStopWords == null;
        ObjectNode json = JSON.createObjectNode()
                .put("lance_tokenizer", "text")
                .put("base_tokenizer", tokenizer.label())
                .put("language", language.label())
                .put("with_position", positions)
                .put(LENGTH_LIMIT, lengthLimit)
                .put("lower_case", lowerCase)
                .put("stem", stem)
                .put("remove_stop_words", dropStopWords)
                .putPOJO("custom_stop_words", listed ? ownStopWords() : customStopWords)
                .put("ascii_folding", fold)
                .put("min_ngram_length", shortestGram)
                .put("max_ngram_length", longestGram)
                .put("prefix_only", prefixOnly)
                .put(BLOCK_SIZE, Postings.BLOCK);
        return json.toString();
    }

    TextDetails toDetails() {
        var details = TextDetails.newBuilder()
                .setTokenizer(tokenizer.label())
                .setLanguage('"' + language.label() + '"')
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
