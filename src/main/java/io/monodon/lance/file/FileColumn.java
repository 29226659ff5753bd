package io.monodon.lance.file;

/// A column of an open file.
public record FileColumn(FileReader file, int index) {}
