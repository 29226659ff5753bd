package io.monodon.sql.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A worker's request for the values of a function that the server computes.
///
/// @param arguments for each row, the bytes of a text or of a vector of floats
public record Call(long run, int function, List<byte @Nullable []> arguments) {}
