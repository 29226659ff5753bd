package io.monodon.storage.s3;

import org.jspecify.annotations.Nullable;

/// How to reach an S3 service. It holds no secret, so clients may be told.
///
/// @param url null for AWS itself
public record S3Endpoint(@Nullable String url, String region, boolean pathStyle) {}
