package io.monodon.model;

/// A row of a namespace's listing.
///
/// @param version as in [Entry]
public record Child(String name, Kind kind, long version) {}
