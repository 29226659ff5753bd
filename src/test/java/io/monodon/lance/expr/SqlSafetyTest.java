package io.monodon.lance.expr;

import static io.monodon.testing.RandomData.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.ValueReader;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.parse.Select;
import io.monodon.testing.Memory;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Expressions for which upstream gives a wrong answer, or takes all memory.
class SqlSafetyTest {
    private static final Field AT = field("at", "timestamp:us:America/New_York");
    private static final Schema SCHEMA = new Schema(List.of(
            field("Status", "string"),
            field("n", "int32"),
            field("tiny", "int8"),
            AT,
            field("naive", "timestamp:us:-"),
            field("stamp", "string"),
            field("point", "struct", field("x", "int32"))));
    private static final List<String> ROW = List.of(
            "'keep'",
            "2147483647",
            "127",
            "'2024-01-10T08:30:00Z'",
            "'2024-01-10 08:30:00'",
            "'2024-01-10T09:30:00+01:00'",
            "named_struct('x', 1)");

    @RegisterExtension
    final Memory memory = new Memory();

    /// The first of some equal rows.
    private String evaluate(Expr expr, int rows) {
        List<Field> fields = SCHEMA.getFields();
        var none = new Input(rows, _ -> null, memory.execution().cancellation());
        try (Batch batch = Batches.build(
                        fields.size(),
                        rows,
                        i -> none.vector(
                                Sql.assigned(ROW.get(i), SCHEMA, fields.get(i)), fields.get(i), memory.allocator()));
                FieldVector result = new Input(
                                rows,
                                name -> batch.column(fields.indexOf(SCHEMA.findField(name))),
                                memory.execution().cancellation())
                        .vector(Sql.assigned(expr, Types.TEXT), Types.TEXT, memory.allocator())) {
            return String.valueOf(ValueReader.value(new Slots(result), 0));
        }
    }

    private String evaluate(String sql) {
        return evaluate(Sql.value(sql, SCHEMA), 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
        "Status" != 'keep' ; false
        "status" != 'keep' ; false
        "Status" ; keep
        upper("Status") ; KEEP
        "point"."x" + "point".x ; 2
        "tiny" - 1 ; 126
        Status = "keep" AND "keep" = "Status" ; true
        Status IN ("a", "keep") AND lower(Status) LIKE "k%" ; true
        CASE WHEN n > 0 THEN "some" ELSE "none" END ; some
        """)
    void doubleQuotesNameAColumnOrElseAStringBesideOne(String sql, String expected) {
        assertThat(evaluate(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"Statsu\" != 'keep'",
                "\"Statsu\" IS NOT NULL",
                "\"a\" <> \"b\"",
                "\"Statsu\"",
                "n > 0 AND lower(\"Statsu\") NOT IN ('keep')",
                "\"Statsu\" NOT LIKE 'k%'",
                "CAST(\"Statsu\" AS string) <> Status",
                "stamp <> \"STATUS\""
            })
    void otherDoubleQuotedTextIsRefused(String sql) {
        assertThatThrownBy(() -> evaluate(sql))
                .isInstanceOf(MonodonException.class)
                .hasMessageMatching(".*(single quotes|could be the column).*");
    }

    @Test
    void derivedDataReadsDoubleQuotesAlike() {
        assertThat(Select.parse("SELECT \"Status\" FROM t").items().getFirst().name())
                .isEqualTo("Status");
        Formula formula = Formula.of("embed(\"Status\", \"minilm\")", SCHEMA);
        assertThat(formula.inputs()).containsExactly("Status");
        assertThat(formula.model()).isEqualTo("minilm");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timestamp '2024-01-10T08:30:00Z'",
                "timestamp(3) '2024-01-10 10:30:00+02:00'",
                "CAST('2024-01-10T08:30:00Z' AS timestamp)",
                "'2024-01-10T08:30:00Z'",
                "timestamp '2024-01-10T07:30:00Z' + INTERVAL '1 hour'",
                "to_timestamp('2024-01-10T08:30:00Z')",
                "from_unixtime(1704875400)",
                "to_timestamp_millis(1704875400000 + n - n)",
                "CAST(1704875400 AS timestamp(0))",
                "CAST(stamp AS timestamp)",
                "CAST(at AS timestamp(3))",
                "coalesce(NULL, date_trunc('minute', timestamp '2024-01-10T08:30:59Z'))",
                "[timestamp '2024-01-10T08:30:00Z'][1]",
                "timestamp '2024-01-10 03:30:00'",
                "naive - INTERVAL '5 hours'"
            })
    void anInstantStaysThatInstantBesideAZonedColumn(String instant) {
        assertThat(evaluate(
                        "at = %s AND %1$s >= at AND NOT at < %1$s AND at IN (%1$s, NULL) AND at BETWEEN %1$s AND %1$s"
                                .formatted(instant)))
                .isEqualTo("true");
        assertThat(evaluate(Sql.assigned(instant, SCHEMA, AT), 1)).isEqualTo("2024-01-10T03:30:00-05:00");
    }

    @Test
    void nowIsAnInstantAndColumnsWithoutAZoneCountInUtc() {
        long before = System.currentTimeMillis() / 1000;
        assertThat(Long.parseLong(evaluate("to_unixtime(greatest(at, now()))")))
                .isBetween(before, System.currentTimeMillis() / 1000);
        assertThat(evaluate("naive = timestamp '2024-01-10T10:30:00+02:00'")).isEqualTo("true");
    }

    @Test
    void integerArithmeticIsExactOrNamesTheOverflow() {
        Map<String, BinaryOperator<BigInteger>> operators = Map.of(
                "+",
                BigInteger::add,
                "-",
                BigInteger::subtract,
                "*",
                BigInteger::multiply,
                "/",
                BigInteger::divide,
                "%",
                BigInteger::remainder);
        for (String type : List.of("Int8", "Int16", "Int32", "Int64", "UInt8", "UInt16", "UInt32", "UInt64")) {
            int bits = Integer.parseInt(type.replaceAll("\\D", ""));
            BigInteger least = type.startsWith("U")
                    ? BigInteger.ZERO
                    : BigInteger.TWO.pow(bits - 1).negate();
            BigInteger most = least.add(BigInteger.TWO.pow(bits)).subtract(BigInteger.ONE);
            List<BigInteger> edges = Stream.of(
                            least,
                            most,
                            most.shiftRight(1),
                            most.sqrt(),
                            most.sqrt().add(BigInteger.ONE),
                            BigInteger.ONE,
                            BigInteger.TWO,
                            BigInteger.ONE.negate().max(least))
                    .toList();
            operators.forEach((symbol, exact) -> edges.forEach(a -> edges.stream()
                    .filter(b -> b.signum() != 0)
                    .forEach(b -> {
                        String sql = "arrow_cast(%s, '%s') %s arrow_cast(%s, '%2$s')".formatted(a, type, symbol, b);
                        BigInteger expected = exact.apply(a, b);
                        if (expected.max(least).min(most).equals(expected)) {
                            assertThat(evaluate(sql)).as(sql).isEqualTo(expected.toString());
                        } else {
                            assertThatThrownBy(() -> evaluate(sql), "%s", sql).hasMessageContaining("overflows");
                        }
                    })));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n + 1",
                "n < n + 1",
                "n * n > 0",
                "tiny + tiny",
                "-CAST(-1 - tiny AS tinyint)",
                "abs(CAST(-1 - tiny AS tinyint))",
                "n * 9223372036854775807",
                "CAST(n AS smallint)",
                "CAST(1e19 AS bigint)",
                "CAST(-tiny AS int unsigned)",
                "gcd(-9223372036854775808, 0)",
                "lcm(9223372036854775807, 2)",
                "date '2024-01-01' + n"
            })
    void anOverflowIsNamed(String sql) {
        assertThatThrownBy(() -> evaluate(sql))
                .isInstanceOf(MonodonException.class)
                .hasMessageContaining("overflow");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tiny < 100 + 100",
                "n < 1000000 * 1000000",
                "n + 1 > 0",
                "n > 0 OR n * n > 0",
                "right(Status, -9223372036854775808) = ''",
                "split_part('a,b,', ',', -2) || replace('ab', '', '-') = 'b-a-b-'"
            })
    void whatNeedsNoOverflowHasNone(String sql) {
        assertThat(evaluate(sql)).isEqualTo("true");
    }

    private static String many(String item, int count) {
        return String.join(", ", Collections.nCopies(count, item));
    }

    static Stream<String> multiplying() {
        String megabyte = "repeat('a', 1000000)";
        return Stream.of(
                "cardinality(string_to_array(repeat('a,', 50000000), ','))",
                "cardinality(string_to_array(repeat(',', 16000000), ','))",
                "regexp_replace(repeat(Status, 1000), '.', repeat('b', 100000), 'g')",
                "replace(" + megabyte + ", '', " + megabyte + ")",
                "lpad(Status, 200000000)",
                "cardinality(chunk(repeat('a', 16000000), 1))",
                "array_to_string(string_to_array(repeat(',', 1000), ','), " + megabyte + ")",
                "regexp_match(repeat('a', 200000), '" + "(".repeat(150) + ".*" + ")".repeat(150) + "')[1]",
                "to_char(at, repeat('%Y', 5000000))",
                "json_array_length('[' || repeat('1,', 7000000) || '1]', '$')",
                "CAST('[' || repeat('[],', 4000000 + n - n) || '1]' AS jsonb)",
                "Status LIKE repeat('%_', 400000)",
                "concat(Status, " + many(megabyte, 1000) + ")",
                "[Status, " + many(megabyte, 1000) + "][1]",
                "concat(" + many("repeat(Status, 500)", 1000) + ")",
                "cardinality([" + many("n - 1", 10_000) + "])",
                "cardinality([" + many("stamp", 10_000) + "])",
                "CASE WHEN n > 0 THEN " + megabyte + " END",
                "coalesce(nullif(Status, 'keep'), " + megabyte + ")",
                megabyte,
                "encode(".repeat(40) + "Status" + ", 'hex')".repeat(40));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("multiplying")
    void anExpressionThatMultipliesItsInputIsRefusedEarly(String sql) {
        var thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = thread.getCurrentThreadAllocatedBytes();
        assertThatThrownBy(() -> evaluate(Sql.value(sql, SCHEMA), 16_384))
                .isInstanceOfSatisfying(
                        MonodonException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
        assertThat(thread.getCurrentThreadAllocatedBytes() - before)
                .isLessThan(Runtime.getRuntime().maxMemory() / 2);
    }

    /// A search that compared each place anew would take hours for each of these.
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            strpos(TEXT, PART); 1500001
            length(replace(TEXT, PART, 'xy')); 1500002
            length(split_part(TEXT, PART, 1)); 1500000
            cardinality(string_to_array(TEXT, PART)); 2
            contains(TEXT, PART); true
            contains(TEXT, PART || 'a'); false
            ends_with(TEXT || 'a', PART); false
            TEXT || '東é' LIKE ('%' || PART || '__'); true
            TEXT LIKE ('a%' || PART || '%'); true
            btrim(TEXT || 'c', repeat('x', 500000) || 'ac'); b
            translate(TEXT, 'b' || repeat('x', 500000) || 'ab', 'é'); é
            """)
    void longStringsAreSearchedInOnePass(String sql, String expected) {
        assertThat(evaluate(sql.replace("TEXT", "(repeat('a', 2000000) || 'b')")
                        .replace("PART", "(repeat('a', 500000) || 'b')")))
                .isEqualTo(expected);
    }

    @Test
    void aPatternThatKeepsMatchingPartlyIsRefused() {
        assertThatThrownBy(() -> evaluate("repeat('a', 2000000) || 'b' LIKE ('%' || repeat('a', 500000) || '_b%')"))
                .hasMessageContaining("partial matches");
    }

    @Test
    void aStoredExpressionHasDoubleQuotesOnlyAroundStrings() {
        String stored = DoubleQuotes.toStored(
                "concat(\"Status\", \"it's\", '\"n\"', \"point\".x) -- \"n\"", SCHEMA.getFields());
        assertThat(stored).isEqualTo("concat(`Status`, \"it's\", '\"n\"', `point`.x) -- \"n\"");
        assertThat(evaluate(DoubleQuotes.fromStored(stored, SCHEMA.getFields())))
                .isEqualTo("keepit's\"n\"1");
        assertThat(evaluate(DoubleQuotes.fromStored("upper(\"Status\")", SCHEMA.getFields())))
                .isEqualTo("STATUS");
    }

    @Test
    void whatIsComputedAndDroppedInTurnDoesNotAddUp() {
        String term = "repeat(Status, 100) = ''";
        assertThat(evaluate(Sql.value(String.join(" OR ", Collections.nCopies(50, term)), SCHEMA), 16_384))
                .isEqualTo("false");
        assertThat(evaluate(Sql.value("CASE n" + " WHEN 1 THEN 'a'".repeat(3000) + " ELSE 'b' END", SCHEMA), 16_384))
                .isEqualTo("b");
    }
}
