package io.monodon.model;

import java.io.Serializable;

/// A row that could not be computed.
///
/// @param version of the table that was read
public record RowFailure(String column, long version, long fragmentId, int offset, String message)
        implements Serializable {}
