package io.monodon.catalog.events;

import java.util.List;

/// Some events, in the order of the log.
///
/// @param next the position up to which the log has been searched
/// @param more whether the log goes on from there already
public record EventPage(List<Event> items, long next, boolean more) {}
