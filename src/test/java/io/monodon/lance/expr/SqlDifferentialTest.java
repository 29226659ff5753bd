package io.monodon.lance.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.schema.Json;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.RandomSql;
import io.monodon.testing.Sdk;
import io.monodon.testing.Upstream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Random expressions give the types and values that upstream's do. Where upstream fails there is nothing to compare.
class SqlDifferentialTest {
    private static final int EXPRESSIONS = Integer.getInteger("expressions", 600);

    @RegisterExtension
    final Memory memory = new Memory();

    @Test
    void randomExpressionsAgreeWithUpstream(@TempDir Path folder) {
        long seed = Long.getLong("seed", 1);
        Path file = Upstream.ipcFile(folder.resolve("rows.arrow"), Json.asText(rows(), memory.allocator()));
        Sdk.run(
                "await raw.create(await lancedb.connect(args.folder), 't', args.file)",
                Map.of("folder", folder, "file", file));
        List<String> expressions =
                Stream.generate(new RandomSql(seed)::value).limit(EXPRESSIONS).toList();
        List<Upstream.Answer> answers = Upstream.query(
                folder,
                expressions.stream()
                        .map(sql -> "table.query().select({x: " + Upstream.js(sql) + "})")
                        .toList(),
                memory.allocator());

        var differences =
                new TreeSet<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        try (BatchStream stream = rows();
                Batch batch = stream.next()) {
            for (int i = 0; i < EXPRESSIONS; i++) {
                String difference =
                        answers.get(i).error() == null ? compare(expressions.get(i), batch, answers.get(i)) : null;
                if (difference != null) {
                    differences.add(expressions.get(i) + ": " + difference);
                }
            }
        }

        assertThat(String.join("\n", differences)).isEmpty();
        assertThat(answers.stream().filter(answer -> answer.error() == null))
                .hasSizeGreaterThan(EXPRESSIONS * 85 / 100);
    }

    private BatchStream rows() {
        return new RandomSql(0).rows(IntStream.range(-5, 75), memory.allocator());
    }

    private String compare(String sql, Batch batch, Upstream.Answer expected) {
        List<String> names =
                RandomSql.SCHEMA.getFields().stream().map(Field::getName).toList();
        var input = new Input(
                batch.rowCount(),
                name -> batch.column(names.indexOf(name)),
                memory.execution().cancellation());
        try {
            Expr value = Sql.value(sql, RandomSql.SCHEMA);
            String type = Fields.describe(value.type()).replace("large_", "");
            String expectedType =
                    Fields.describe(expected.schema().getFields().getFirst()).replace("large_", "");
            if (!type.equals(expectedType)) {
                return "has type " + type + ", not " + expectedType;
            }
            try (Batch result = input.batch(List.of(value), List.of(value.type()), memory.allocator())) {
                List<List<Object>> rows = RandomData.rows(result);
                return IntStream.range(0, rows.size())
                        .filter(row -> !same(
                                rows.get(row).getFirst(),
                                expected.rows().get(row).getFirst()))
                        .mapToObj(row -> "gives %s, not %s, for %s"
                                .formatted(
                                        rows.get(row),
                                        expected.rows().get(row),
                                        value.columns().stream()
                                                .map(column -> batch.column(names.indexOf(
                                                                column.path().getFirst()))
                                                        .getObject(row))
                                                .toList()))
                        .findFirst()
                        .orElse(null);
            }
        } catch (MonodonException e) {
            // Upstream wraps around. SqlSafetyTest checks that each overflow is one.
            return e.getMessage().contains(" overflows ") ? null : e.getMessage();
        }
    }

    /// Mathematical libraries differ in the last digit.
    private static boolean same(Object ours, Object theirs) {
        if (ours instanceof Double || ours instanceof Float) {
            double value = ((Number) ours).doubleValue();
            return ours.equals(theirs)
                    || (theirs instanceof Number other
                            && Math.abs(value - other.doubleValue()) <= 1e-6 * Math.abs(value)
                            && Double.isFinite(value));
        }
        return Objects.equals(ours, theirs);
    }
}
