package io.monodon.tables.lance;

/// A version as native clients know it.
///
/// @param manifestPath relative to the bucket, or to the file system's root
public record TableVersion(long version, String manifestPath, long manifestSize, VersionSummary summary) {}
