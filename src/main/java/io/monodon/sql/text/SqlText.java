package io.monodon.sql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// SQL that has been cut and joined, and still knows where each character stood in what the user wrote.
public final class SqlText {
    /// In characters.
    public static final int LONGEST = 1 << 20;

    private static final int ADDED = -1;

    private final String sql;
    private final int[] origins;
    private final String written;

    private SqlText(String sql, int[] origins, String written) {
        this.sql = sql;
        this.origins = origins;
        this.written = written;
    }

    public static SqlText of(String written) {
        if (written.length() > LONGEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The statement passes the limit of " + LONGEST + " characters");
        }
        if (!Name.isStorable(written)) {
            throw ErrorCode.INVALID_INPUT.error("A statement cannot hold a NUL character or half a surrogate pair");
        }
        return new SqlText(written, IntStream.range(0, written.length()).toArray(), written);
    }

    /// @param parts pieces of one statement, and anything else as added text
    public static SqlText join(Object... parts) {
        var sql = new StringBuilder();
        Stream.of(parts).forEach(sql::append);
        var origins = new int[sql.length()];
        Arrays.fill(origins, ADDED);
        String written = "";
        int at = 0;
        for (Object part : parts) {
            if (part instanceof SqlText piece && !piece.written.isEmpty()) {
                System.arraycopy(piece.origins, 0, origins, at, piece.origins.length);
                written = piece.written;
            }
            at += part.toString().length();
        }
        return new SqlText(sql.toString(), origins, written);
    }

    public SqlText slice(int start, int end) {
        return new SqlText(sql.substring(start, end), Arrays.copyOfRange(origins, start, end), written);
    }

    /// What the user wrote from the first to the last character of this.
    public String asWritten() {
        IntSummaryStatistics span =
                Arrays.stream(origins).filter(origin -> origin != ADDED).summaryStatistics();
        return span.getCount() == 0 ? sql : written.substring(span.getMin(), span.getMax() + 1);
    }

    /// A mistake at a character, or at no place if that is negative.
    public MonodonException mistake(String message, int position) {
        int at = Math.min(position, origins.length - 1);
        while (at >= 0 && origins[at] == ADDED) {
            at--;
        }
        if (at < 0) {
            return ErrorCode.INVALID_INPUT.error(message);
        }
        String before = written.substring(0, origins[at]);
        return ErrorCode.INVALID_INPUT.error("%s (line %d, column %d)"
                .formatted(
                        message,
                        1 + before.chars().filter(letter -> letter == '\n').count(),
                        before.length() - before.lastIndexOf('\n')));
    }

    /// Finds the character that starts at a byte of this text's UTF-8, which is how DuckDB counts.
    public IntUnaryOperator charactersByByte() {
        byte[] bytes = sql.getBytes(UTF_8);
        if (bytes.length == sql.length()) {
            return position -> position;
        }
        var characters = new int[bytes.length + 1];
        for (int i = 0; i < bytes.length; i++) {
            int lead = bytes[i] & 0xFF;
            characters[i + 1] = characters[i] + (lead >= 0xF0 ? 2 : (lead & 0xC0) == 0x80 ? 0 : 1);
        }
        return position -> position < 0 ? position : characters[Math.min(position, bytes.length)];
    }

    @Override
    public String toString() {
        return sql;
    }
}
