package io.monodon.transfer.csv;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.transfer.csv.CsvOptions.DateOrder;
import io.monodon.transfer.csv.CsvOptions.Decimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The columns of all the CSV files of an import. Each file is read once to [#learn] their types, and once for its
/// [#rows].
public final class CsvTable {
    private final CsvOptions options;
    private final Consumer<String> notes;
    private final Map<String, ColumnGuess> columns = new LinkedHashMap<>();
    private final Set<Character> separators = new HashSet<>();
    private final Set<String> quotingAll = new HashSet<>();
    private final Map<String, CellParsers> parsers = new HashMap<>();

    /// @param notes hears what was guessed and is worth knowing
    public CsvTable(CsvOptions options, Consumer<String> notes) {
        this.options = options;
        this.notes = notes;
    }

    /// @param names the table's name for each of the file's columns, or null for one that is left out
    /// @param lists for some columns, what takes each of their values as JSON
    public void learn(
            String name,
            CsvFile file,
            List<@Nullable String> names,
            Function<String, @Nullable Consumer<JsonNode>> lists,
            Cancellation cancellation) {
        Dialect dialect = file.dialect();
        separators.add(dialect.separator());
        if (dialect.titles() > 0) {
            notes.accept("%s: the header is on line %d, and what stands above it was left out"
                    .formatted(name, dialect.header()));
        }
        List<@Nullable ColumnGuess> guesses = new ArrayList<>();
        List<@Nullable Consumer<JsonNode>> shapes = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String column = names.get(i);
            // A column without a name counts only once it has a value.
            guesses.add(
                    column == null || (i > 0 && dialect.names().get(i).isEmpty() && dialect.header() > 0)
                            ? null
                            : guess(column));
            shapes.add(column == null ? null : lists.apply(column));
        }
        Supplier<String> place = () -> name + ", line " + file.line();
        for (List<@Nullable String> row = file.next(); row != null; row = file.next()) {
            cancellation.check();
            for (int i = 0; i < names.size(); i++) {
                String cell = row.get(i);
                String column = names.get(i);
                if (cell == null || column == null || cell.isBlank()) {
                    continue;
                }
                ColumnGuess guess = guesses.get(i);
                if (guess == null) {
                    guess = guess(column);
                    guesses.set(i, guess);
                }
                if (!guess.isText()) {
                    guess.add(cell.strip(), place);
                }
                Consumer<JsonNode> shape = shapes.get(i);
                if (shape != null) {
                    shape.accept(CellParsers.json(cell));
                }
            }
        }
        if (file.blankRows() > 0) {
            notes.accept("%s: rows without any value were left out: %d".formatted(name, file.blankRows()));
        }
        if (file.quotesAll()) {
            quotingAll.add(name);
        }
    }

    private ColumnGuess guess(String column) {
        return columns.computeIfAbsent(column, _ -> new ColumnGuess());
    }

    /// Fails where values could be read in two ways.
    ///
    /// @param given the types that some columns must have
    public List<Field> columns(Function<String, Optional<Field>> given) {
        Set<Decimal> signs = proven(ColumnGuess::provenDecimal);
        Set<DateOrder> orders = proven(ColumnGuess::provenOrder);
        var fields = new ArrayList<Field>();
        columns.forEach((name, guess) -> {
            Optional<Field> type = given.apply(name);
            if (type.filter(field -> Kind.of(field) == Kind.TEXT).isEmpty()) {
                var parser = new CellParsers(decimalOf(name, guess, signs), orderOf(name, guess, orders));
                parsers.put(name, parser);
                if (type.isEmpty()) {
                    guess.odd()
                            .ifPresent(odd -> notes.accept("%s: '%s' is text, because of the value %.80s"
                                    .formatted(odd.place(), name, odd.value())));
                }
                type = type.or(() -> Optional.of(guess.type(parser.decimal(), parser.order())));
            }
            fields.add(Fields.withNullability(Fields.named(type.orElseThrow(), name), true));
        });
        return fields;
    }

    private <T> Set<T> proven(Function<ColumnGuess, Optional<T>> proof) {
        return columns.values().stream()
                .flatMap(guess -> proof.apply(guess).stream())
                .collect(Collectors.toSet());
    }

    /// Between commas, `"1,2"` is as likely a list as a number. Between semicolons, `1.234` may be a thousand and more.
    private Decimal decimalOf(String name, ColumnGuess guess, Set<Decimal> signs) {
        if (options.decimal() != null) {
            return options.decimal();
        }
        if (signs.contains(Decimal.POINT) && !signs.contains(Decimal.COMMA)) {
            return Decimal.POINT;
        }
        boolean commas = separators.contains(',');
        if (signs.equals(Set.of(Decimal.COMMA)) && !commas) {
            return Decimal.COMMA;
        }
        Optional<ColumnGuess.Example> open = signs.size() > 1
                ? guess.openNumber().filter(_ -> !commas || guess.comma().isPresent())
                : guess.comma().or(() -> guess.openNumber().filter(_ -> separators.contains(';')));
        open.ifPresent(number -> {
            throw ambiguous(
                    name, number, "with a decimal point or a decimal comma; give the option 'decimal': point or comma");
        });
        return Decimal.POINT;
    }

    private DateOrder orderOf(String name, ColumnGuess guess, Set<DateOrder> orders) {
        Optional<DateOrder> known = Optional.ofNullable(options.dates())
                .or(guess::provenOrder)
                .or(() -> orders.size() == 1 ? orders.stream().findFirst() : Optional.empty());
        if (known.isEmpty() && guess.openDate().isPresent()) {
            throw ambiguous(
                    name,
                    guess.openDate().get(),
                    "day first or month first; give the option 'dates': day-first or month-first");
        }
        return known.orElse(DateOrder.DAY_FIRST);
    }

    private static MonodonException ambiguous(String column, ColumnGuess.Example example, String ways) {
        return ErrorCode.INVALID_INPUT.error(
                "%s: '%s' has %s, which could be read %s".formatted(example.place(), column, example.value(), ways));
    }

    /// Whether a column has a name in some file, or a value.
    public boolean has(String column) {
        return columns.containsKey(column);
    }

    /// Gives the values of each row, and then null.
    ///
    /// @param names as for [#learn]
    /// @param wanted some of those columns, in the types that the table has for them
    public Supplier<@Nullable List<?>> rows(
            String name, CsvFile file, List<@Nullable String> names, List<Field> wanted) {
        int[] positions = wanted.stream()
                .mapToInt(field -> names.indexOf(field.getName()))
                .toArray();
        List<Function<@Nullable String, @Nullable Object>> parse = wanted.stream()
                .map(field -> parsers.getOrDefault(field.getName(), new CellParsers(Decimal.POINT, DateOrder.DAY_FIRST))
                        .of(field))
                .toList();
        boolean emptyIsNull = quotingAll.contains(name);
        return () -> {
            List<@Nullable String> row = file.next();
            if (row == null) {
                return null;
            }
            var values = new ArrayList<@Nullable Object>(positions.length);
            for (int i = 0; i < positions.length; i++) {
                String cell = row.get(positions[i]);
                values.add(parse.get(i).apply(emptyIsNull && "".equals(cell) ? null : cell));
            }
            return values;
        };
    }
}
