package io.monodon.tables.lance;

import io.monodon.model.Caller;
import io.monodon.model.Name;
import org.jspecify.annotations.Nullable;

/// The table, and the branch of it, that a call is about.
///
/// @param branch null for main
public record Target(Caller caller, Name name, @Nullable String branch) {}
