package io.monodon.base;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// For whom some work is done, so that limits can count it.
///
/// @param jobTable the table of a job; null for a request
public record Payer(String caller, @Nullable UUID jobTable) {}
