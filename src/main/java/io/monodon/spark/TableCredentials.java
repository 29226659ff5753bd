package io.monodon.spark;

import java.time.Duration;
import java.time.Instant;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/// The credentials that the server vends for a table, renewed before they end. Where it vends none, the process's own.
final class TableCredentials implements AwsCredentialsProvider {
    private static final Duration MARGIN = Duration.ofMinutes(5);
    private static final AwsCredentialsProvider OWN =
            DefaultCredentialsProvider.builder().build();

    private RemoteTable table;

    TableCredentials(RemoteTable table) {
        this.table = table;
    }

    /// Takes a later description, which reflects a rename or a new grant.
    synchronized void offer(RemoteTable other) {
        if (!endOf(other).isBefore(endOf(table))) {
            table = other;
        }
    }

    @Override
    public synchronized AwsCredentials resolveCredentials() {
        if (isVended() && endOf(table).isBefore(Instant.now().plus(MARGIN))) {
            table = RemoteTable.describe(table.connection(), table.id()).table();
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

    private static Instant endOf(RemoteTable table) {
        return Instant.ofEpochMilli(Long.parseLong(table.storage().getOrDefault("expires_at_millis", "0")));
    }
}
