package io.monodon.faults;

import java.util.regex.Pattern;

/// The calls that make up a commit, as they look on the wire from a server to storage or to the database.
enum Step {
    READ("^(GET|HEAD) /"),
    WRITE_DATA("^PUT \\S+/(data|_deletions|_transactions)/"),
    DECIDE("INSERT INTO pending_version"),
    /// Ends the transaction that decides for several tables. A lone version is decided by one statement.
    DECIDE_JOINTLY("\0COMMIT\0"),
    PUBLISH("^PUT \\S+/_versions/\\d+\\.manifest[ ?]"),
    SETTLE("DELETE FROM pending_version"),
    NUMBER_EVENTS("SELECT number_events");

    private final Pattern request;

    Step(String request) {
        this.request = Pattern.compile(request);
    }

    boolean isInStorage() {
        return request.pattern().startsWith("^");
    }

    /// The native writer is told the server's address for storage, but its calls are no steps of the server's.
    boolean matches(String bytes) {
        return request.matcher(bytes).find() && (!isInStorage() || bytes.contains("aws-sdk-java"));
    }
}
