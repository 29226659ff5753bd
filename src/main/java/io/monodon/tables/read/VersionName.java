package io.monodon.tables.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.model.Body;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A version as a caller names it, in a feed, a diff or a merge. At most `branch` and `version` go together.
///
/// @param name a tag, a branch or a Lance `branch@version`, whichever the table has
/// @param version 0 for the table before it had any row
public record VersionName(
        @Nullable String name,
        @Nullable String branch,
        @Nullable Long version,
        @Nullable String tag,
        @Nullable String release) {
    public static final VersionName MAIN = at(null, null);

    private static final Set<String> UNITS = Set.of("branch", "version", "tag", "release");

    /// @param branch null for main
    /// @param version null for the newest
    public static VersionName at(@Nullable String branch, @Nullable Long version) {
        return new VersionName(null, "main".equals(branch) ? null : branch, version, null, null);
    }

    public static VersionName parse(String text) {
        return number(text).map(number -> at(null, number)).orElse(new VersionName(text, null, null, null, null));
    }

    /// From a number, a name, or an object that says which kind of name it is.
    ///
    /// @param field for messages
    public static VersionName parse(JsonNode given, String field) {
        if (given.isTextual() || Body.isLong(given)) {
            return parse(given.asText());
        }
        Set<String> units = given.propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet());
        Optional<Long> version = number(given.path("version").asText());
        if (!UNITS.containsAll(units)
                || (units.size() != 1 && !units.equals(Set.of("branch", "version")))
                || units.stream()
                        .anyMatch(unit -> unit.equals("version")
                                ? version.isEmpty()
                                : !given.get(unit).isTextual())) {
            throw ErrorCode.INVALID_INPUT.error("'" + field + "' must be a version, a tag or a branch, or an object"
                    + " with one of version, tag, branch and release, or with both branch and version");
        }
        return units.contains("tag") || units.contains("release")
                ? new VersionName(
                        null,
                        null,
                        null,
                        given.path("tag").textValue(),
                        given.path("release").textValue())
                : at(given.path("branch").textValue(), version.orElse(null));
    }

    static Optional<Long> number(String text) {
        return Optional.of(text)
                .filter(digits -> digits.matches("-?\\d{1,19}"))
                .map(BigInteger::new)
                .filter(number -> number.bitLength() < Long.SIZE)
                .map(BigInteger::longValue);
    }

    /// For a numbered version, the text that [#parse(String)] takes.
    public String label() {
        return (branch == null ? "" : branch + "@") + version;
    }
}
