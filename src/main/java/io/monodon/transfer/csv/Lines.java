package io.monodon.transfer.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The records of a text that are not blank.
final class Lines {
    /// Stands for bytes that the file's encoding does not have. Unicode keeps it out of all text.
    static final char UNDECODED = '\uFFFF';

    private static final int MOST_FIELDS = 10_000;
    private static final int LONGEST_RECORD = 16 << 20;

    private final Cells cells;
    private final Iterator<Line> records;
    private long blanks;

    /// @param spaced whether a space follows each separator
    Lines(Reader text, char separator, boolean spaced) {
        cells = new Cells(spaced);
        records = CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(spaced)
                .maxBufferSize(LONGEST_RECORD)
                .build(cells, text)
                .iterator();
    }

    /// How many records so far had nothing but separators.
    long blanks() {
        return blanks;
    }

    /// Whether every field so far had quotes.
    boolean quotesAll() {
        return cells.quotesAll;
    }

    /// The line on which the latest record began.
    long number() {
        return cells.number;
    }

    @Nullable
    Line next() {
        try {
            while (records.hasNext()) {
                Line line = records.next();
                if (!line.isBlank()) {
                    return line;
                }
                blanks += line.cells().size() > 1 ? 1 : 0;
            }
            return null;
        } catch (CsvParseException | UncheckedIOException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw cause instanceof MonodonException known
                    ? known
                    : ErrorCode.INVALID_INPUT.error(String.valueOf(cause.getMessage()), e);
        }
    }

    private static final class Cells extends CsvCallbackHandler<Line> {
        private final boolean spaced;
        private List<@Nullable String> fields = new ArrayList<>();
        private long number = 1;
        private long length;
        private boolean quotesAll = true;

        Cells(boolean spaced) {
            this.spaced = spaced;
        }

        @Override
        protected void beginRecord(long line) {
            number = line;
            length = 0;
            fields = new ArrayList<>(fields.size());
        }

        @Override
        protected void addField(char[] text, int start, int count, boolean quoted) {
            length += count;
            quotesAll &= quoted;
            if (fields.size() == MOST_FIELDS || length > LONGEST_RECORD) {
                throw ErrorCode.LIMIT_EXCEEDED.error("The record passes the limit of %d fields, or of %d characters"
                        .formatted(MOST_FIELDS, LONGEST_RECORD));
            }
            int skipped = spaced && !quoted && count > 0 && text[start] == ' ' && !fields.isEmpty() ? 1 : 0;
            fields.add(count == skipped && !quoted ? null : new String(text, start + skipped, count - skipped));
        }

        @Override
        protected Line buildRecord() {
            return new Line(number, fields);
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return fields.size();
        }

        @Override
        protected void setComment(char[] text, int start, int count) {}

        @Override
        protected void setEmpty() {}
    }
}
