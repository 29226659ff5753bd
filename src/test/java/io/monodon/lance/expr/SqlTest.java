package io.monodon.lance.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.functions.Functions;
import io.monodon.lance.expr.parse.SqlLimits;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomSql;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What the comparison with upstream cannot show: errors, limits, and forms that upstream refuses.
class SqlTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private static String constant(String sql) {
        var text = (Expr.Constant) Sql.assigned(Sql.value(sql, RandomSql.SCHEMA), Types.TEXT);
        return String.valueOf(text.value());
    }

    private BitSet matches(String filter) {
        List<String> names =
                RandomSql.SCHEMA.getFields().stream().map(Field::getName).toList();
        try (BatchStream rows = new RandomSql(0).rows(IntStream.range(0, 60), memory.allocator());
                Batch batch = rows.next()) {
            return new Input(
                            batch.rowCount(),
                            name -> batch.column(names.indexOf(name)),
                            memory.execution().cancellation())
                    .matches(Sql.filter(filter, RandomSql.SCHEMA));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            1 + 2 * 3 - -4 /* comment */ % 3 ; 8
            NOT 1 = 2 AND NULL IS NULL -- comment ; true
            NULL OR false ; null
            upper('@AZ[`az{ 0~') || lower('@AZ[`az{ 0~') || length('abc') ; @AZ[`AZ{ 0~@az[`az{ 0~3
            CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' ELSE 'c' END ; b
            1 IS DISTINCT FROM NULL ; true
            trim(LEADING 'x' FROM 'xxaxx') || substring('whale' FROM 2 FOR 2) || position('l' IN 'whale') ; axxha4
            extract(quarter FROM date '2024-05-01') ; 2
            timestamp '2024-02-28 23:00:00' + INTERVAL '1 day 2 hours' ; 2024-03-01T01:00:00
            date '2024-03-01' - 1 ; 2024-02-29
            '2020-01-01T10:00:00+02:00'::timestamp(0) ; 2020-01-01T08:00:00
            18446744073709551615 > -1 ; true
            -9223372036854775808 ; -9223372036854775808
            -9223372036854775808 < 1 AND 9223372036854775807 > -1 AND 18446744073709551615 > 1 ; true
            'Wh' ~* '^wH$' AND 'a' !~ 'b' ; true
            '50%' LIKE '50#%' ESCAPE '#' ; true
            encode(X'0aF', 'hex') ; 00af
            [1, 2.5][2] ; 2.5
            json_extract(jsonb '{"a b": [1, 2, 3]}', '$["a b"][last-1]') ; 2
            """)
    void computes(String sql, String expected) {
        assertThat(constant(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            id > 1.5 ; id >= 2
            tiny < 1000 ; tiny IS NOT NULL
            NOT f = 0.1 ; f <> 0.1
            ENTITYNAME = 'a' ; `entityName` = 'a'
            seen > '2000-01-01 01:00:00' ; seen > timestamp '2000-01-01 01:00:00'
            zoned <= now() ; zoned IS NOT NULL
            id <> 5 AND 10 / (id - 5) = 2 ; id IN (9, 10)
            CASE WHEN id = 5 THEN false ELSE 10 / (id - 5) = 2 END ; id = 9 OR id = 10
            regexp_match(note, 'h.l') ; note LIKE '%hal%'
            NOT regexp_like(note, '^[vw]x?hale+') ; NOT note LIKE 'whale%'
            """)
    void filtersAreEquivalent(String one, String other) {
        assertThat(matches(one)).isEqualTo(matches(other)).isNotEqualTo(new BitSet());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            id = 1 AND ; Expected a value but found the end at position 11
            id = 1 id ; found 'id' at position 8
            note = 'open ; never closed at position 8
            nope = 1 ; no column 'nope'
            point.y = 1 ; no column 'point.y'
            id > 1 AND frob(id) ; 'frob' is unknown, at position 12
            upper(id) = 'A' ; Column 'id' has type int32 where string is needed
            entityName = 7 ; string and int64 cannot be combined, at position 12
            id = 'x' ; 'x' cannot be cast to int32
            regexp_like(note, '(') ; the pattern is not valid
            CAST(entityName AS int) = 1 ; in column 'entityName' cannot be cast to int32
            1 / (id - 5) = 1 ; '/' failed on column 'id': division by zero
            """)
    void errorsNameTheColumnOrThePosition(String filter, String message) {
        assertThatThrownBy(() -> matches(filter))
                .isInstanceOf(MonodonException.class)
                .hasMessageContaining(message);
    }

    private static Stream<String> oversized() {
        return Stream.of(
                "(".repeat(100_000) + "true",
                "NOT ".repeat(100_000) + "flag",
                "id" + " + 1".repeat(100_000) + " = 0",
                "id IN (1" + ",1".repeat(SqlLimits.MAX_ITEMS) + ")",
                "(".repeat(40) + "flag" + " BETWEEN false AND true)".repeat(40),
                "(".repeat(40) + "flag" + " IN (flag, flag))".repeat(40),
                "repeat(note, 2000000000) = ''",
                "regexp_like(note, '((a{1000}){1000}){1000}')");
    }

    @Test
    void noFunctionFailsUnexpectedlyOnNullsOrWrongTypes() {
        var random = new Random(9);
        List<String> names = Functions.names().stream()
                .filter(name -> name.matches("\\w+"))
                .sorted()
                .toList();
        List<String> operators = List.of("+", "-", "*", "/", "%", "||", "=", "<", "LIKE", "AND", "IS DISTINCT FROM");
        List<String> values = Stream.concat(
                        RandomSql.SCHEMA.getFields().stream().map(Field::getName),
                        Stream.of(
                                "NULL",
                                "''",
                                "'day'",
                                "0",
                                "-9223372036854775808",
                                "1e300",
                                "[]",
                                "[NULL]",
                                "X'ff'",
                                "INTERVAL '1 day'"))
                .toList();
        Supplier<String> value = () -> values.get(random.nextInt(values.size()));
        List<String> columns =
                RandomSql.SCHEMA.getFields().stream().map(Field::getName).toList();
        int answered = 0;
        try (BatchStream rows = new RandomSql(0).rows(IntStream.range(0, 20), memory.allocator());
                Batch batch = rows.next()) {
            var input = new Input(
                    batch.rowCount(),
                    name -> batch.column(columns.indexOf(name)),
                    memory.execution().cancellation());
            for (int round = 0; round < Integer.getInteger("rounds", 20_000); round++) {
                String sql = random.nextInt(8) == 0
                        ? value.get() + " " + operators.get(random.nextInt(operators.size())) + " " + value.get()
                        : names.get(random.nextInt(names.size()))
                                + Stream.generate(value)
                                        .limit(1 + random.nextInt(3))
                                        .collect(Collectors.joining(", ", "(", ")"));
                try {
                    Expr expr = Sql.value(sql, RandomSql.SCHEMA);
                    input.vector(expr, expr.type(), memory.allocator()).close();
                    answered++;
                } catch (MonodonException e) {
                    assertThat(e.code())
                            .as(sql)
                            .isIn(ErrorCode.INVALID_INPUT, ErrorCode.COLUMN_NOT_FOUND, ErrorCode.LIMIT_EXCEEDED);
                } catch (RuntimeException e) {
                    throw new AssertionError(sql, e);
                }
            }
        }
        assertThat(answered).isGreaterThan(2000);
    }

    @Test
    void inputPastALimitIsRefused() {
        oversized()
                .forEach(filter -> assertThatThrownBy(() -> matches(filter))
                        .isInstanceOfSatisfying(
                                MonodonException.class,
                                e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED)));
    }

    @Test
    void longChainsAndBacktrackingPatternsAreAnswered() {
        assertThat(matches(IntStream.range(50, 20_000)
                                .mapToObj(id -> "id = " + id)
                                .collect(Collectors.joining(" OR ")))
                        .cardinality())
                .isEqualTo(10);
        assertThat(constant("regexp_like(repeat('a', 5000), '(a+)+b') OR repeat('a', 5000) LIKE '" + "%a".repeat(50)
                        + "%b'"))
                .isEqualTo("false");
    }
}
