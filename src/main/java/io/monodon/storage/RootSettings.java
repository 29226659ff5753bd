package io.monodon.storage;

import io.monodon.base.ErrorCode;
import java.util.Locale;
import java.util.Map;

/// The settings of one storage root, from the variables `MONODON_STORAGE_<ROOT>_<SETTING>`.
///
/// @param environment all variables, among which a cloud has some of its own
public record RootSettings(String name, Map<String, String> values, Map<String, String> environment) {
    public static final String PREFIX = "MONODON_STORAGE_";

    public String required(String setting) {
        String value = values.get(setting);
        if (value == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Storage root '%s' needs %s%s_%s".formatted(name, PREFIX, name.toUpperCase(Locale.ROOT), setting));
        }
        return value;
    }
}
