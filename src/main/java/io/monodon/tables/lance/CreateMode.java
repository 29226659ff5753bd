package io.monodon.tables.lance;

/// What creating something does when its name is taken.
public enum CreateMode {
    CREATE,
    EXIST_OK,
    OVERWRITE
}
