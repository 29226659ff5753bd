package io.monodon.model;

import java.time.Duration;

/// The lengths of time that the operator sets.
///
/// @param undrop for which a dropped table can be restored
/// @param audit for which audit events are kept
/// @param credentials for which vended storage credentials work
public record Periods(Duration undrop, Duration audit, Duration credentials) {
    public static final Periods DEFAULT = new Periods(Duration.ofDays(7), Duration.ofDays(90), Duration.ofHours(1));
}
