package io.monodon.transfer.csv;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/// One pass over the rows of a file.
public final class CsvFile implements AutoCloseable {
    private static final int SAMPLED_CHARACTERS = 256 << 10;

    private final Reader text;
    private final CsvOptions options;
    private final Dialect dialect;
    private final Lines lines;

    /// The fields up to the last that has a name.
    private final int required;

    /// @param bytes is closed with this
    /// @param tabs whether its name says that tabs separate its fields
    public CsvFile(InputStream bytes, boolean tabs, CsvOptions options) throws IOException {
        this.options = options;
        try {
            text = new BufferedReader(decoded(bytes, options), SAMPLED_CHARACTERS);
            text.mark(SAMPLED_CHARACTERS);
            var start = new char[SAMPLED_CHARACTERS];
            int length = IOUtils.read(text, start);
            text.reset();
            dialect = Dialect.of(new String(start, 0, length), length < start.length, tabs ? '\t' : ',', options);
            if (dialect.names().stream().anyMatch(name -> name.indexOf(Lines.UNDECODED) >= 0 || name.indexOf(0) >= 0)) {
                throw undecoded();
            }
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
        lines = new Lines(text, dialect.separator(), dialect.spaced());
        List<String> names = dialect.names();
        required = IntStream.range(0, names.size())
                        .filter(i -> !names.get(i).isEmpty())
                        .max()
                        .orElse(names.size() - 1)
                + 1;
    }

    private static Reader decoded(InputStream bytes, CsvOptions options) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : options.charset();
        return new InputStreamReader(
                marked,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(Lines.UNDECODED)));
    }

    private MonodonException undecoded() {
        return ErrorCode.INVALID_INPUT.error(
                "The text is not in " + options.charset() + "; give the option 'encoding', such as windows-1252");
    }

    /// Empty where a column has none.
    public List<String> names() {
        return dialect.names();
    }

    Dialect dialect() {
        return dialect;
    }

    /// The line on which the latest row began.
    public long line() {
        return lines.number();
    }

    /// A cell for each name, or null after the last row.
    @Nullable
    List<@Nullable String> next() {
        Line line;
        do {
            line = lines.next();
        } while (line != null && line.number() <= dialect.header());
        if (line == null) {
            return null;
        }
        List<@Nullable String> cells = line.cells();
        int width = dialect.names().size();
        if (cells.size() != width
                && (cells.size() < required || line.filled().anyMatch(position -> position >= width))) {
            throw ErrorCode.INVALID_INPUT.error("The row has %d fields, but %s has %d"
                    .formatted(
                            cells.size(),
                            dialect.header() == 0 ? "the first" : "the header on line " + dialect.header(),
                            required));
        }
        while (cells.size() < width) {
            cells.add(null);
        }
        for (int i = 0; i < width; i++) {
            String cell = cells.get(i);
            if (cell != null && cell.indexOf(Lines.UNDECODED) >= 0) {
                throw undecoded();
            }
            if (cell != null && !options.nulls().isEmpty() && options.nulls().contains(cell)) {
                cells.set(i, null);
            }
        }
        return cells;
    }

    long blankRows() {
        return lines.blanks();
    }

    /// Whether every field of the file so far had quotes, which then cannot tell an empty text from a null.
    boolean quotesAll() {
        return lines.quotesAll();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(text);
    }
}
