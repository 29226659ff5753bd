package io.monodon.derive.diff;

import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// What a row of a feed says.
public enum ChangeType {
    INSERT,
    UPDATE_BEFORE,
    UPDATE_AFTER,
    DELETE;

    public static final Field COLUMN = Field.notNullable("_change_type", ArrowType.Utf8.INSTANCE);
}
