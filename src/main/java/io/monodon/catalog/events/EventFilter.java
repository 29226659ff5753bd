package io.monodon.catalog.events;

import io.monodon.model.Name;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Which events to read.
///
/// @param entry those at or below this name, whatever had it at the time
/// @param entryId and those at or below this entry, whatever name it had
/// @param types as they are stored; none stands for all
record EventFilter(Name entry, @Nullable UUID entryId, List<String> types) {}
