package io.monodon.catalog;

import io.monodon.base.ErrorCode;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/// Properties are shown to everyone who can describe an entry, and some clients take them as their own settings. So
/// they may hold no secret, and may not send a reader to another endpoint or make it load a class.
public final class PropertyRules {
    /// Matched in a key without its case and punctuation.
    private static final Pattern SECRET = Pattern.compile(
            "accesskey|secretkey|clientsecret|(session|sas|oauth2|bearer|hf)token"
                    + "|(account|shared|private|sas)key|connectionstring|(password|passwd|apikey|secret|serviceaccount)$|^(token|credential)$");

    private static final Pattern STORAGE_SETTING = Pattern.compile(
            "(storage(_options)?\\.)?((py-)?io-impl$|aws_|allow_http$"
                    + "|(s3|gcs|adls|fs\\.s3a|signer|rest\\.auth)\\.|client\\.(factory|credentials|assume-role|role|refresh))");

    private PropertyRules() {}

    public static void check(Map<String, String> properties) {
        for (String key : properties.keySet()) {
            String lower = key.toLowerCase(Locale.ROOT);
            if (SECRET.matcher(lower.replaceAll("[._-]", "")).find()) {
                throw ErrorCode.INVALID_INPUT.error("The property '" + key
                        + "' is refused: it names a secret, and everyone who can describe the entry would see it");
            }
            if (STORAGE_SETTING.matcher(lower).lookingAt()) {
                throw ErrorCode.INVALID_INPUT.error("The property '" + key
                        + "' is refused: how storage is reached is set by the server's operator alone");
            }
        }
    }
}
