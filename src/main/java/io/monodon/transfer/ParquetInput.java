package io.monodon.transfer;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.lance.schema.Conform;
import io.monodon.parquet.ParquetFile;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.io.LocalInputFile;

/// The rows of an uploaded Parquet file.
final class ParquetInput {
    private ParquetInput() {}

    static BatchStream read(Upload upload, Execution execution) {
        ParquetFile file = upload.reading(
                () -> " cannot be read as Parquet",
                () -> new ParquetFile(new LocalInputFile(upload.path()) {
                    @Override
                    public String toString() {
                        return "it";
                    }
                }));
        try {
            return upload.reading(() -> "", () -> {
                BatchStream rows = file.read(file.columns().members(), null, true, execution);
                var schema = new Schema(ArrowHints.apply(rows.schema().getFields(), file.metadata()));
                return schema.equals(rows.schema()) ? rows : Conform.to(schema, rows, execution.allocator());
            });
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }
}
