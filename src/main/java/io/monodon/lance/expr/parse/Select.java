package io.monodon.lance.expr.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The query of a materialized view, with its expressions still as text:
/// `SELECT items FROM table [, UNNEST(list) AS name] [WHERE filter] [LIMIT rows]`.
///
/// @param unnest a list, of which each element makes a row. It may also be written among the items
public record Select(
        List<Item> items,
        List<String> table,
        @Nullable Item unnest,
        @Nullable String filter,
        long limit) {
    /// Stands for all columns.
    private static final Item STAR = new Item("", "*");

    public record Item(String name, String sql) {}

    public static Select parse(String sql) {
        return new Reader(sql).select();
    }

    /// The query with these columns in place of each `*`.
    public static String spellOut(String sql, List<String> columns) {
        var reader = new Reader(sql);
        var _ = reader.select();
        String names = columns.stream()
                .map(name -> '`' + name.replace("`", "``") + '`')
                .collect(Collectors.joining(", "));
        var spelled = new StringBuilder(sql);
        reader.stars.reversed().forEach(star -> spelled.replace(star, star + 1, names));
        return spelled.toString();
    }

    private static final class Reader {
        private final List<Integer> stars = new ArrayList<>();
        private final String sql;
        private final Lexer lexer;
        private @Nullable Item unnest;

        Reader(String sql) {
            this.sql = sql;
            lexer = new Lexer(sql);
        }

        Select select() {
            lexer.expect("select");
            var items = new ArrayList<Item>();
            do {
                items.add(item());
            } while (lexer.accept(","));
            lexer.expect("from");
            var table = new ArrayList<String>();
            do {
                table.add(lexer.takeName("a name"));
            } while (lexer.accept("."));
            if (lexer.accept(",")) {
                expand();
            }
            String filter = lexer.accept("where") ? expression() : null;
            long limit = lexer.accept("limit") ? limit() : Long.MAX_VALUE;
            lexer.accept(";");
            lexer.take(Lexer.Token.END, "the end (a view has one source, and no grouping or order)");
            return new Select(items, table, unnest, filter, limit);
        }

        private Item item() {
            int start = lexer.position();
            if (lexer.accept("*")) {
                stars.add(start);
                return STAR;
            }
            if (lexer.key().equals("unnest")) {
                String name = expand().name();
                return new Item(name, name);
            }
            String value = expression();
            Syntax bare = lexer.key().equals("as") ? null : Parser.parse(value);
            if ((bare instanceof Syntax.Quoted quoted ? quoted.asName() : bare) instanceof Syntax.Name column) {
                return new Item(column.path().getLast(), value);
            }
            lexer.expect("as");
            return new Item(lexer.takeName("a name"), value);
        }

        private Item expand() {
            if (unnest != null) {
                throw Syntax.invalid("A view can unnest only one list, but there is another", lexer.position());
            }
            lexer.accept("unnest");
            String list = expression();
            lexer.expect("as");
            unnest = new Item(lexer.takeName("a name"), list);
            return unnest;
        }

        private String expression() {
            int start = lexer.position();
            Parser.skipExpression(lexer);
            return sql.substring(start, lexer.position()).strip();
        }

        private long limit() {
            int at = lexer.position();
            String rows = lexer.take(Lexer.Token.NUMBER, "a number of rows");
            if (!rows.matches("\\d{1,18}")) {
                throw Syntax.invalid("The limit must be a whole number of up to 18 digits", at);
            }
            return Long.parseLong(rows);
        }
    }
}
