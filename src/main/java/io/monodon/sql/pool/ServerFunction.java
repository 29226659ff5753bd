package io.monodon.sql.pool;

import io.monodon.base.Execution;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A function of one text or vector that the server computes for a worker.
public interface ServerFunction {
    Field result();

    /// @param arguments for each row, a text's UTF-8 or a vector's floats
    FieldVector apply(List<byte @Nullable []> arguments, Execution execution);
}
