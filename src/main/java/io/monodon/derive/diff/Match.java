package io.monodon.derive.diff;

import java.util.List;

/// Consecutive rows that both versions have, though not in a part that they share.
///
/// @param before the address of the first in the version before
/// @param suspects the columns in which they may differ; none if they have only moved
public record Match(long before, long after, int length, List<String> suspects) {}
