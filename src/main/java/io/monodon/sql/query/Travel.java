package io.monodon.sql.query;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.ReleaseRecord;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.JointReads;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Which version of a table a query reads, as an `AT` clause says.
record Travel(
        @Nullable String branch,
        @Nullable Long version,
        @Nullable String tag,
        @Nullable String release) {
    static final Travel NOW = new Travel(null, null, null, null);

    static final Set<String> UNITS = Set.of("version", "tag", "branch", "release");

    private static final String FORM =
            "AT takes VERSION, TAG, BRANCH or RELEASE, as in AT (BRANCH => 'dev', VERSION => 3)";

    /// @param clause what stands in its brackets
    static Travel parse(Tokens tokens, Tokens.Range clause, Literals literals) {
        var values = new HashMap<String, Tokens.Range>();
        for (Tokens.Range part : tokens.split(clause)) {
            String unit = tokens.get(part.from()).value().toLowerCase(Locale.ROOT);
            if (!UNITS.contains(unit) || values.put(unit, new Tokens.Range(part.from() + 2, part.to())) != null) {
                throw tokens.mistake(FORM, part.from());
            }
        }
        return of(tokens, values, literals);
    }

    /// @param values by unit, perhaps beside those of other options
    static Travel of(Tokens tokens, Map<String, Tokens.Range> values, Literals literals) {
        var given = new HashMap<String, String>();
        values.forEach((unit, value) -> {
            if (UNITS.contains(unit)) {
                given.put(
                        unit,
                        literals.of(value)
                                .filter(literal -> literal.isTextual() || literal.isIntegralNumber())
                                .orElseThrow(() ->
                                        tokens.mistake("A string, a number or a parameter is expected", value.from()))
                                .asText());
            }
        });
        if (given.size() > 1 && !given.keySet().equals(Set.of("branch", "version"))) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Of VERSION, TAG, BRANCH and RELEASE, only BRANCH and VERSION go together");
        }
        try {
            String branch = given.get("branch");
            return new Travel(
                    "main".equals(branch) ? null : branch,
                    given.containsKey("version") ? Long.valueOf(given.get("version")) : null,
                    given.get("tag"),
                    given.get("release"));
        } catch (NumberFormatException _) {
            throw ErrorCode.INVALID_INPUT.error("VERSION takes a number; for a name, use TAG or BRANCH");
        }
    }

    JointReads.Wanted of(Permit table) {
        if (release == null) {
            return new JointReads.Wanted(table, branch, Pin.of(version, tag));
        }
        long pinned = ReleaseRecord.on(table.entry().id()).stream()
                .filter(pin -> pin.release().equals(release))
                .findFirst()
                .orElseThrow(
                        () -> ErrorCode.VERSION_NOT_FOUND.error(table.name() + " is in no release '" + release + "'"))
                .version();
        return new JointReads.Wanted(table, null, new Pin.Version(pinned));
    }
}
