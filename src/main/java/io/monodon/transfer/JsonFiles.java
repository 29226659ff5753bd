package io.monodon.transfer;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// JSON files, whose types come from all their records together.
record JsonFiles(ColumnNaming naming, VectorColumns vectors, Execution execution) implements RowInput {
    @Override
    public void describe(
            List<Upload> files, Function<String, Optional<Field>> given, BiConsumer<Upload, Schema> found) {
        found.accept(files.getFirst(), JsonInput.infer(files, naming, vectors, execution.cancellation()));
    }

    @Override
    public BatchStream read(Upload file, Schema table) {
        return JsonInput.read(file, naming, table, execution);
    }
}
