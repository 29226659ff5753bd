package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Changes some of the limits in a reply, and leaves the others as they are.
final class Bounds {
    static final String NONE = " 'none' lifts it.";

    private static final Pattern AMOUNT = Pattern.compile("(?i)(\\d{1,15})|(\\d{1,6})([KMGT])");

    private final ObjectNode limits;
    private boolean changed;

    Bounds(JsonNode current) {
        limits = current instanceof ObjectNode given ? given.deepCopy() : Client.object();
    }

    /// @param given a number, one such as `10G` in powers of 1024, `none`, or null to keep the limit
    Bounds with(String field, @Nullable String given) {
        if (given == null) {
            return this;
        }
        Matcher amount = AMOUNT.matcher(given);
        if (given.equals("none")) {
            limits.remove(field);
        } else if (!amount.matches()) {
            throw ErrorCode.INVALID_INPUT.error(
                    field + " must be a number such as 500 or 10G, or none, not '" + given + "'");
        } else if (amount.group(1) != null) {
            limits.put(field, Long.parseLong(amount.group(1)));
        } else {
            int power = "KMGT".indexOf(amount.group(3).toUpperCase(Locale.ROOT)) + 1;
            limits.put(field, Long.parseLong(amount.group(2)) << (10 * power));
        }
        changed = true;
        return this;
    }

    void putIfChanged(Client api, String route) {
        if (changed) {
            var _ = api.put(route, limits);
        }
    }
}
