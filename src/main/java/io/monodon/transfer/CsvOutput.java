package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Slots;
import io.monodon.arrow.json.JsonRows;
import io.monodon.arrow.value.Kind;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/// Writes rows as CSV with a header, with each value spelled as in [JsonRows].
///
/// Text is always quoted, which tells an empty one from a null. Text that a spreadsheet would take for a formula gets
/// an apostrophe in front.
public final class CsvOutput {
    public static final String MEDIA_TYPE = "text/csv";

    private static final CSVFormat PLAIN = CSVFormat.RFC4180;
    private static final CSVFormat QUOTED =
            PLAIN.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

    /// Spreadsheets pass over leading blanks, and some read the full-width signs as the usual ones.
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\p{Z}\\p{C}]*+[-=+@－＝＋＠]");

    private final Writer output;
    private final StringWriter value = new StringWriter();
    private final JsonGenerator json;

    private CsvOutput(Writer output) throws IOException {
        this.output = output;
        json = JSON.createGenerator(value);
    }

    /// Writes the remaining rows, and closes neither argument.
    public static void write(BatchStream rows, OutputStream output) {
        try {
            new CsvOutput(new BufferedWriter(new OutputStreamWriter(output, UTF_8))).writeAll(rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeAll(BatchStream rows) throws IOException {
        List<Field> fields = rows.schema().getFields();
        for (int i = 0; i < fields.size(); i++) {
            writeText(fields.get(i).getName(), i == 0);
        }
        PLAIN.println(output);
        List<Kind> kinds = fields.stream().map(Kind::of).toList();
        List<JsonRows.Encoder> encoders =
                fields.stream().map(field -> JsonRows.encoder(field, json)).toList();
        for (Batch next = rows.next(); next != null; next = rows.next()) {
            try (Batch batch = next) {
                List<Slots> columns = batch.slots();
                for (int row = 0; row < batch.rowCount(); row++) {
                    for (int i = 0; i < columns.size(); i++) {
                        writeCell(kinds.get(i), encoders.get(i), columns.get(i), row, i == 0);
                    }
                    PLAIN.println(output);
                }
            }
        }
        output.flush();
    }

    private void writeCell(Kind kind, JsonRows.Encoder encoder, Slots column, int row, boolean first)
            throws IOException {
        if (column.isNull(row)) {
            PLAIN.print(null, output, first);
        } else if (kind == Kind.TEXT) {
            writeText(column.text(row), first);
        } else if (kind == Kind.BINARY) {
            // Base64 can begin with a plus sign.
            writeText(spelling(encoder, column, row), first);
        } else {
            PLAIN.print(spelling(encoder, column, row), output, first);
        }
    }

    private void writeText(String text, boolean first) throws IOException {
        QUOTED.print(FORMULA.matcher(text).lookingAt() ? "'" + text : text, output, first);
    }

    /// A value's JSON without the quotes around a string. Only text could hold escapes.
    private String spelling(JsonRows.Encoder encoder, Slots column, int row) throws IOException {
        StringBuffer text = value.getBuffer();
        text.setLength(0);
        encoder.write(column, row);
        json.flush();
        return text.charAt(0) == '"' ? text.substring(1, text.length() - 1) : text.toString();
    }
}
