package io.monodon.lance.expr;

import io.monodon.lance.expr.functions.ColumnNames;
import io.monodon.lance.expr.parse.Lexer;
import java.util.List;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;

/// Respells double-quoted text. In what a table stores it is always a string, as Lance reads it.
public final class DoubleQuotes {
    private DoubleQuotes() {}

    /// An expression that binds to these columns, as it is stored: with backticks around the names.
    public static String toStored(String sql, List<Field> columns) {
        return respell(sql, columns, text -> ColumnNames.find(columns, text) != null, "`");
    }

    /// A stored expression with single quotes around its strings.
    public static String fromStored(String sql, List<Field> columns) {
        return respell(sql, columns, _ -> true, "'");
    }

    private static String respell(String sql, List<Field> columns, Predicate<String> chosen, String quote) {
        if (ColumnNames.hasExactly(columns, sql)) {
            return sql;
        }
        var respelled = new StringBuilder();
        int copied = 0;
        var lexer = new Lexer(sql);
        while (lexer.token() != Lexer.Token.END) {
            int start = lexer.position();
            int end = lexer.end();
            boolean doubleQuoted = lexer.isDoubleQuoted();
            String text = lexer.take();
            if (doubleQuoted && chosen.test(text)) {
                respelled.append(sql, copied, start).append(quote + text.replace(quote, quote + quote) + quote);
                copied = end;
            }
        }
        return respelled.append(sql, copied, sql.length()).toString();
    }
}
