package io.monodon.querylog;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.query.Query;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryTextTest {
    private static String sql(String statement) {
        return QueryText.of(new Tokens(SqlText.of(statement)));
    }

    private static String filter(String filter) {
        return QueryText.of(Query.builder().filter(filter).build(), false, "Name"::equals);
    }

    @Test
    void keepsTheFormOfAQuery() {
        assertThat(sql("PIVOT t ON name IN (ann, \"bob\") USING count(id)"))
                .isEqualTo("PIVOT t ON name IN (?, ...) USING count(id)");
        assertThat(sql("SELECT \"A b\",x-1 FROM n.t /* why */ WHERE id IN ( 1, -2,3 ) AND ok = TRUE -- end"))
                .isEqualTo("SELECT \"A b\",x-? FROM n.t WHERE id IN (?, ...) AND ok = ?");
        assertThat(sql("INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, $1)")).isEqualTo("INSERT INTO t VALUES (?, ...)");
        assertThat(sql("SELECT distance(v, [0.5, -1e-3, 2]) LIMIT 5"))
                .isEqualTo("SELECT distance(v, [?, ...]) LIMIT ?");
        assertThat(filter("\"Name\" = \"ann\" AND `a b` > -4")).isEqualTo("SELECT * WHERE \"Name\" = ? AND `a b` > ?");
        assertThat(sql("SELECT " + "a, ".repeat(10_000) + "b"))
                .hasSize(QueryText.LONGEST + 4)
                .endsWith(" ...");
    }

    @Test
    void keepsNoValueInAnySpelling() {
        List<String> shared = List.of(
                "'zq7'",
                "'it''s zq7'",
                "7",
                "7.7e-7",
                "-.77",
                "x'77'",
                "0x7F",
                "7_7",
                "/* zq7 */ 7",
                "7 -- zq7\n",
                "DATE '1977-07-07'",
                "'--zq7'",
                "'\\'");
        List<String> ofSql =
                List.of("$$zq7$$", "$a$ zq7 $$ zq7 $a$", "E'\\' zq7'", "/* /* zq7 */ zq7 */ 7", "{'zq7': 7}");
        var random = new Random(7);
        for (int round = 0; round < 500; round++) {
            boolean isSql = random.nextBoolean();
            List<String> literals = Stream.concat(shared.stream(), isSql ? ofSql.stream() : Stream.of("\"zq7\""))
                    .toList();
            String text = IntStream.rangeClosed(0, random.nextInt(200))
                    .mapToObj(_ -> List.of("a = %s", "a IN (%s,%1$s)", "f(%s)<[%1$s]")
                            .get(random.nextInt(3))
                            .formatted(literals.get(random.nextInt(literals.size()))))
                    .collect(Collectors.joining(" AND "));
            assertThat(isSql ? sql(text) : filter(text)).as(text).contains("?").doesNotContain("zq", "7");
        }
    }
}
