package io.monodon.lance.file;

import java.util.List;

/// What a manifest records of a data file. `columns` has the column of each field id.
public record WrittenFile(long rowCount, long size, List<Integer> fieldIds, List<Integer> columns) {}
