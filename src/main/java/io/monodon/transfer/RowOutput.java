package io.monodon.transfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.json.JsonRows;
import io.monodon.base.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/// Writes rows as a file.
public final class RowOutput {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator("\n");

    private RowOutput() {}

    public static void write(BatchStream rows, FileFormat format, OutputStream output) {
        try {
            switch (format) {
                case ARROW -> Ipc.writeFile(rows, output);
                case PARQUET -> ParquetOutput.write(rows, output);
                case JSONL -> {
                    JsonGenerator json = JSON.createGenerator(output);
                    json.writeRaw(JsonRows.write(rows, json) > 0 ? "\n" : "");
                    json.flush();
                }
                case CSV -> CsvOutput.write(rows, output);
                case TSV, WEBDATASET, FILES ->
                    throw ErrorCode.INVALID_INPUT.error("A table is exported as parquet, arrow, jsonl or csv");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
