package io.monodon.db;

import jakarta.persistence.Embeddable;
import java.util.UUID;

/// The id of a record about one branch of a table.
///
/// @param branch empty for main
@Embeddable
public record BranchKey(UUID entryId, String branch) {}
