package io.monodon.storage;

import java.time.Instant;

/// An object in a listing.
public record ObjectInfo(String path, long size, Instant modified) {}
