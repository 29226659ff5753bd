package io.monodon.api.flight;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.sql.catalog.SqlTypes;
import io.monodon.sql.statement.Statements;
import io.monodon.sql.text.Parameters;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Prepares statements, which only describes them.
@Singleton
record PreparedCalls(StatementCalls calls, Statements statements) {
    /// JDBC takes a statement without columns for a write.
    private static final Schema UNKNOWN = new Schema(List.of(Types.NULL));

    /// The types in which JDBC's driver can send a value. Any other parameter is offered as a text, which takes the
    /// type that its place needs.
    private static final Map<String, Field> TYPES = Stream.concat(
                    IntStream.of(8, 16, 32, 64).mapToObj(bits -> Types.integer(bits, true)),
                    Stream.of(
                            Types.BOOLEAN,
                            Types.FLOAT,
                            Types.DOUBLE,
                            Types.BINARY,
                            Types.DATE,
                            Types.timestamp(1_000_000, null),
                            Types.timestamp(1_000_000, "UTC")))
            .collect(Collectors.toMap(field -> SqlTypes.nameOf(field).replace("_MS", ""), field -> field));

    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

    ActionCreatePreparedStatementResult create(Statement statement, Call call) {
        Dialect dialect = Dialect.of(call);
        String query = dialect.text(statement.query());
        List<String> names = ParameterRows.namesIn(query);
        Map<String, String> types = unlessValuesAreNeeded(
                () -> statements.parameterTypes(call.caller(), query, dialect, call.cancellation()), Map.of());
        var parameters = new Schema(names.stream()
                .map(name -> Fields.named(typeOf(types.getOrDefault(name, "")), name))
                .toList());
        Schema columns = names.isEmpty() || !StatementCalls.onlyReads(statement, call)
                ? calls.schemaOf(statement, call)
                : unlessValuesAreNeeded(() -> calls.schemaOf(statement, Parameters.nulls(names), call), UNKNOWN);
        return ActionCreatePreparedStatementResult.newBuilder()
                .setPreparedStatementHandle(Messages.encode(statement))
                .setParameterSchema(Rows.encode(parameters))
                .setDatasetSchema(Rows.encode(columns))
                .build();
    }

    private static Field typeOf(String name) {
        Matcher decimal = DECIMAL.matcher(name);
        return decimal.matches()
                ? Types.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)))
                : TYPES.getOrDefault(name, Types.TEXT);
    }

    /// A search or a version needs its values to be planned. A real mistake shows again when the statement runs.
    private static <T> T unlessValuesAreNeeded(Supplier<T> planned, T otherwise) {
        try {
            return planned.get();
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.INVALID_INPUT);
            return otherwise;
        }
    }
}
