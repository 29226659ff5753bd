package io.monodon.storage;

import java.time.Instant;

/// An object in a listing.
///
/// @param tag tells apart objects of one size and time where times are coarse, as on S3; empty elsewhere
public record ObjectInfo(String path, long size, Instant modified, String tag) {}
