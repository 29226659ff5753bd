package io.monodon.lance.table;

import io.monodon.lance.file.page.FileVersion;

/// What is fixed when a table is made.
///
/// @param stableRowIds whether a row keeps its `_rowid` through updates and compaction
public record TableOptions(FileVersion fileVersion, boolean stableRowIds) {
    public static final TableOptions DEFAULT = new TableOptions(FileVersion.V2_2, true);
}
