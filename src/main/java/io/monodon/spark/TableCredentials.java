package io.monodon.spark;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/// A table's storage options, with the credentials that the server vends renewed before they end.
final class TableCredentials {
    static final Duration MARGIN = Duration.ofMinutes(5);
    private static final String EXPIRY = "expires_at_millis";

    private TableFolder table;

    TableCredentials(TableFolder table) {
        this.table = table;
    }

    /// Takes a later description, which reflects a rename or a new grant.
    synchronized void offer(TableFolder other) {
        if (!endOf(other).isBefore(endOf(table))) {
            table = other;
        }
    }

    synchronized Map<String, String> options() {
        if (table.storage().containsKey(EXPIRY)
                && endOf(table).isBefore(Instant.now().plus(MARGIN))) {
            table = new TableFolder(table.caller(), table.location(), Renewals.renew(table.renewal()), table.renewal());
        }
        return table.storage();
    }

    private static Instant endOf(TableFolder table) {
        return Instant.ofEpochMilli(Long.parseLong(table.storage().getOrDefault(EXPIRY, "0")));
    }
}
