package io.monodon.db;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import java.io.UncheckedIOException;

/// A grant of `READ` or `WRITE` that is limited by a rule.
public record RuledGrant(Privilege privilege, RowRule rule) {
    /// Each request under a rule reads it.
    private static final int LARGEST = 64 << 10;

    private static final ObjectMapper JSON =
            new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    /// A rule as its column holds it, on one line.
    public static String write(RowRule rule) {
        String text = JSON.valueToTree(rule).toString();
        if (text.length() > LARGEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A rule is limited to " + LARGEST + " characters in all");
        }
        if (!Name.isStorable(text)) {
            throw ErrorCode.INVALID_INPUT.error("The rule holds half a surrogate pair");
        }
        return text;
    }

    public static RowRule read(String text) {
        try {
            return JSON.readValue(text, RowRule.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
