package io.monodon.access;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.db.Records;
import io.monodon.lance.expr.rules.CallerValues;
import io.monodon.model.Caller;
import io.monodon.model.Subject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The claims of a token as rules see them: the values of each as text, by its path, in which a slash steps into an
/// object.
final class Claims {
    /// These differ in each token, and say nothing of its user.
    private static final Set<String> OF_THE_TOKEN = Set.of(
            "exp", "iat", "nbf", "jti", "auth_time", "sid", "session_state", "nonce", "at_hash", "uti", "aio", "rh");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TypeReference<TreeMap<String, List<String>>> STORED = new TypeReference<>() {};

    private Claims() {}

    /// @param token a JSON Web Token that has been verified
    static Map<String, List<String>> of(String token) {
        var claims = new TreeMap<String, List<String>>();
        try {
            collect("", JSON.readTree(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1])), claims);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        claims.keySet().removeAll(OF_THE_TOKEN);
        return claims;
    }

    private static void collect(String prefix, JsonNode object, Map<String, List<String>> claims) {
        object.forEachEntry((name, value) -> {
            if (value.isObject()) {
                collect(prefix + name + "/", value, claims);
            } else {
                claims.put(
                        prefix + name,
                        (value.isArray() ? value.valueStream() : Stream.of(value))
                                .filter(item -> item.isValueNode() && !item.isNull())
                                .map(JsonNode::asText)
                                .toList());
            }
        });
    }

    static String write(Map<String, List<String>> claims) {
        return JSON.valueToTree(claims).toString();
    }

    /// What rules can ask about a caller. A job has no token, so it goes by the latest one that was seen.
    static CallerValues valuesOf(Caller caller) {
        Caller.Token token = Objects.requireNonNullElseGet(caller.token(), () -> latest(caller.name()));
        return new CallerValues(
                caller.name(),
                token.groups().stream()
                        .map(group -> Subject.fromString(group).name())
                        .toList(),
                token.claims());
    }

    private static Caller.Token latest(String subject) {
        return Records.find(SubjectRecord.class, subject)
                .map(seen -> new Caller.Token(seen.groups, read(seen.claims)))
                .orElse(Caller.Token.NONE);
    }

    private static Map<String, List<String>> read(String text) {
        try {
            return JSON.readValue(text, STORED);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
