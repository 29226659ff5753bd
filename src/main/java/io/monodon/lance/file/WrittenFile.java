package io.monodon.lance.file;

import java.util.List;

/// A finished file, as a manifest lists it.
public record WrittenFile(long rowCount, long size, List<Integer> fieldIds, List<Integer> columns) {}
