package io.monodon.spark;

import java.time.Duration;
import java.time.Instant;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/// The credentials that the server vends for a table, renewed before they end. Where it vends none, the process's own.
final class TableCredentials implements AwsCredentialsProvider {
    static final Duration MARGIN = Duration.ofMinutes(5);
    private static final AwsCredentialsProvider OWN =
            DefaultCredentialsProvider.builder().build();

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

    @Override
    public synchronized AwsCredentials resolveCredentials() {
        if (isVended() && endOf(table).isBefore(Instant.now().plus(MARGIN))) {
            table = new TableFolder(table.caller(), table.location(), Renewals.renew(table.renewal()), table.renewal());
        }
        return isVended()
                ? AwsSessionCredentials.create(
                        table.storage().get("aws_access_key_id"),
                        table.storage().get("aws_secret_access_key"),
                        table.storage().get("aws_session_token"))
                : OWN.resolveCredentials();
    }

    private boolean isVended() {
        return table.storage().containsKey("aws_session_token");
    }

    private static Instant endOf(TableFolder table) {
        return Instant.ofEpochMilli(Long.parseLong(table.storage().getOrDefault("expires_at_millis", "0")));
    }
}
