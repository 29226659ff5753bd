package io.monodon.lance.batch;

import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// JSON columns, which are text (`arrow.json`) outside the engine and JSONB (`lance.json`) inside.
public final class Json {
    private Json() {}

    public static boolean isBinary(Field field) {
        return field.getType() instanceof ArrowType.LargeBinary
                && "lance.json".equals(field.getMetadata().get(LogicalTypes.EXTENSION_NAME));
    }
}
