package io.monodon.sql.dialect;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What is refused. `ViewCases` compares what is translated with the real engines.
class ViewTranslationTest {
    private static final Schema TABLE = new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "n", Types.LongType.get()),
            optional(3, "d", Types.DoubleType.get()),
            optional(4, "price", Types.DecimalType.of(9, 2)),
            optional(5, "s", Types.StringType.get()),
            optional(6, "sent", Types.TimestampType.withZone()),
            optional(7, "tags", Types.ListType.ofOptional(8, Types.StringType.get())));

    private static String translate(Dialect dialect, String sql) {
        return ViewTranslation.translate(
                dialect, sql, TABLE.select("id"), List.of("id"), _ -> new ViewTranslation.Table("t", TABLE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SPARK | SELECT datediff(sent, sent) FROM t                      | the function datediff()
            SPARK | SELECT embed(s) FROM t                                  | the function embed()
            SPARK | SELECT year(sent) FROM t                                | year(TIMESTAMPTZ)
            SPARK | SELECT id FROM t WHERE sent > TIMESTAMP '2027-01-02'    | the literal TIMESTAMP '2027-01-02'
            SPARK | SELECT id FROM t WHERE s = 1                            | conversion between VARCHAR and INTEGER
            SPARK | SELECT price / 3 FROM t                                 | a division of decimals
            TRINO | SELECT avg(price) FROM t                                | avg(DECIMAL(9, 2))
            TRINO | SELECT price * price * price * price FROM t             | rounds to fit 38 digits
            TRINO | SELECT CAST(d AS varchar) FROM t                        | a cast from DOUBLE to VARCHAR
            TRINO | SELECT CAST(s AS varchar(2)) FROM t                     | a cast to VARCHAR(…)
            SPARK | SELECT CAST(s AS INT) FROM t                            | a cast from VARCHAR to INTEGER
            SPARK | SELECT substr(s, 0, 2) FROM t                           | substr() whose argument 2
            TRINO | SELECT replace(s, '', 'x') FROM t                       | replace() of what may be an empty string
            TRINO | SELECT tags[id] FROM t                                  | a subscript
            SPARK | SELECT tags[-1] FROM t                                  | a subscript
            SPARK | SELECT id FROM t ORDER BY tags                          | a comparison of values of type VARCHAR[]
            SPARK | SELECT '\\u0041'                                        | the escape \\u
            SPARK | SELECT 'it''s'                                          | the syntax of
            SPARK | SELECT '${x}'                                           | a variable
            SPARK | SELECT 1 /* /* */ + 1 -- */                             | a comment within a comment
            SPARK | SELECT 1Y                                               | the number 1Y
            TRINO | SELECT current_date                                     | CURRENT_DATE
            SPARK | SELECT sent + INTERVAL 1 DAY FROM t                     | INTERVAL
            SPARK | SELECT x FROM t LATERAL VIEW explode(tags) e AS x       | LATERAL VIEW
            SPARK | SELECT id FROM t NATURAL JOIN t                         | NATURAL JOIN
            SPARK | SELECT id FROM t VERSION AS OF 1                        | VERSION AS OF
            SPARK | SELECT id FROM t MINUS (SELECT 1)                       | MINUS
            TRINO | SELECT x FROM t CROSS JOIN UNNEST(tags) u (x)           | UNNEST() as a table
            TRINO | SELECT 1 FROM t a, t b RIGHT JOIN t c ON true           | RIGHT JOIN after a comma
            TRINO | SELECT id FROM t GROUP BY ROLLUP (id)                   | the function rollup()
            SPARK | SELECT id + 1 AS id FROM t GROUP BY 1 HAVING id > 2     | the name id where it could mean two
            TRINO | SELECT id FROM t ORDER BY d NULLS FIRST LIMIT 1         | NULLS FIRST on floats
            SPARK | SELECT lag(id) IGNORE NULLS OVER (ORDER BY n) FROM t    | IGNORE NULLS
            SPARK | SELECT id IN (SELECT n FROM t) FROM t                   | IN with a subquery as a value
            TRINO | SELECT id FROM t WHERE d IN (1, d)                      | IN on floats
            SPARK | SELECT id FROM t WHERE n NOT IN (SELECT 1) OR n > 2     | NOT IN with a subquery beside OR
            SPARK | SELECT gone FROM t                                      | the name gone
            TRINO | SELECT * FROM t                                         | other columns than it declares
            SPARK | SELECT * FROM (SELECT n, id FROM t)                     | other columns than it declares
            SPARK | SELECT d FROM t                                         | DOUBLE for the column id
            """)
    void namesWhatItRefuses(Dialect dialect, String sql, String construct) {
        assertThatThrownBy(() -> translate(dialect, sql))
                .isInstanceOf(Untranslatable.class)
                .hasMessageContaining(construct);
    }

    @Test
    void refusesWhatIsTooDeepOrGrowsTooLarge() {
        for (String opening : List.of("(", "NOT ", "- ", "abs(", "(SELECT ", "CASE WHEN ")) {
            assertThatThrownBy(() -> translate(Dialect.SPARK, "SELECT " + opening.repeat(5000) + "1"))
                    .hasMessageContaining("levels of nesting");
        }
        String doubling = "SELECT " + "nullif(".repeat(40) + "id" + ", 1)".repeat(40) + " FROM t";
        assertThatThrownBy(() -> translate(Dialect.TRINO, doubling)).hasMessageContaining("too large");
        String unions = "SELECT * FROM t" + " UNION ALL SELECT * FROM t".repeat(2000);
        assertThatThrownBy(() -> translate(Dialect.TRINO, unions)).hasMessageContaining("too large");
    }

    @Test
    void translatesOrRefusesADamagedQuery() throws IOException {
        String[] queries = Files.readString(Path.of("src/test/resources/views/queries.sql"))
                .replaceAll("\\b(f|born|seen|ok|x|y|z|word)\\b", "d")
                .split("\n\n(\\w+: )?");
        var random = new Random(22);
        for (int i = 0; i < 5000; i++) {
            var words = new ArrayList<>(List.of(queries[i % queries.length].split("(?<=[ (),])")));
            words.set(
                    random.nextInt(words.size()), random.nextBoolean() ? "" : words.get(random.nextInt(words.size())));
            try {
                assertThat(translate(Dialect.values()[random.nextInt(2)], String.join("", words)))
                        .startsWith("SELECT ");
            } catch (Untranslatable e) {
                assertThat(e).message().isNotBlank();
            }
        }
    }
}
