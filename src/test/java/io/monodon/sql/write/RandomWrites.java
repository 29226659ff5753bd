package io.monodon.sql.write;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Statements on a table `@ (id BIGINT, n INTEGER, s VARCHAR)`, in which no two rows share an id.
final class RandomWrites {
    private final Random random;
    private int nextId;

    RandomWrites(long seed) {
        random = new Random(seed);
    }

    String next() {
        return switch (nextId == 0 ? 0 : random.nextInt(9)) {
            case 0 ->
                "INSERT INTO @ SELECT i, i % 7, 'row ' || i FROM range(" + nextId + ", " + (nextId += 40) + ") r(i)";
            case 1 ->
                "INSERT INTO @ (s, id) VALUES (1, " + nextId++ + "), ('it''s', '" + nextId++ + "'), (DEFAULT, "
                        + nextId++ + ")";
            case 2 -> "INSERT INTO @ BY NAME SELECT 2.5 AS n, " + nextId++ + " AS id";
            case 3 -> "UPDATE @ AS t SET " + assignments() + " WHERE " + condition();
            case 4 ->
                "UPDATE @ t SET " + assignments() + ", id = t.id FROM " + source() + " WHERE t.id = o.id AND "
                        + condition();
            case 5 -> "DELETE FROM @ t WHERE t.id % 5 = " + random.nextInt(5) + " AND " + condition();
            case 6 ->
                "WITH o AS (FROM " + source() + ") DELETE FROM @ AS t USING o WHERE t.id = o.id // 2 AND "
                        + condition();
            default -> merge();
        };
    }

    private String merge() {
        String clauses = IntStream.range(0, 1 + random.nextInt(3))
                .mapToObj(_ -> pick(
                        "WHEN MATCHED AND " + condition() + " THEN UPDATE SET " + assignments(),
                        "WHEN MATCHED AND o.n = 1 THEN DELETE",
                        "WHEN MATCHED AND o.n = 2 THEN DO NOTHING",
                        "WHEN MATCHED AND " + condition() + " THEN UPDATE BY NAME",
                        "WHEN NOT MATCHED AND o.n > 1 THEN INSERT (id, s) VALUES (id, o.s || '!')",
                        "WHEN NOT MATCHED BY TARGET AND o.n < 3 THEN INSERT *",
                        "WHEN NOT MATCHED AND n = 0 THEN INSERT VALUES (id, n + 2, upper(s))",
                        "WHEN NOT MATCHED BY SOURCE AND id % 3 = 0 THEN UPDATE SET n = n + id, s = s || n",
                        "WHEN NOT MATCHED BY SOURCE AND t.id % 11 = 0 THEN DELETE",
                        "WHEN NOT MATCHED BY SOURCE AND " + condition() + " THEN UPDATE SET n = t.n + 1"))
                .collect(Collectors.joining(" "));
        return "MERGE INTO @ t USING " + source() + pick(" ON t.id = o.id ", " USING (id) ") + clauses;
    }

    private String source() {
        int from = random.nextInt(nextId);
        nextId = Math.max(nextId, from + 30);
        return "(SELECT i AS id, i % 4 AS n, 'other ' || i AS s FROM range(" + from + ", " + (from + 30) + ") r(i)) o";
    }

    private String assignments() {
        return pick(
                "n = t.n + 1",
                "n = NULL",
                "n = t.id / 3, s = t.n",
                "(s, n) = (upper(t.s), DEFAULT)",
                "S = CASE WHEN t.n IS DISTINCT FROM 3 THEN 'x' END",
                "n = (SELECT max(n) FROM @)");
    }

    private String condition() {
        return pick("t.n > 2", "t.n IS NULL", "t.s LIKE '%1%'", "t.id % 2 = 0", "t.n IS DISTINCT FROM 4", "true");
    }

    private String pick(String... choices) {
        return List.of(choices).get(random.nextInt(choices.length));
    }
}
