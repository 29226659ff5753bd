package io.monodon.api.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.Execution;
import io.monodon.sql.text.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.FlightSqlProducer.Schemas;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.eclipse.microprofile.config.ConfigProvider;

/// What `GetSqlInfo` tells of the server and its SQL. JDBC's driver fails when it is asked for a fact that is missing.
final class ServerInfo {
    private static final byte TEXT = 0;
    private static final byte FLAG = 1;
    private static final byte NUMBER = 2;
    private static final byte BITS = 3;
    private static final byte TEXTS = 4;
    private static final byte MAP = 5;

    private ServerInfo() {}

    /// The numbers of Flight SQL's enums count from 0 in the order of its specification.
    private static Map<SqlInfo, Object> facts() {
        var facts = new EnumMap<SqlInfo, Object>(SqlInfo.class);
        facts.put(SqlInfo.FLIGHT_SQL_SERVER_NAME, "Monodon");
        facts.put(
                SqlInfo.FLIGHT_SQL_SERVER_VERSION,
                ConfigProvider.getConfig().getValue("quarkus.application.version", String.class));
        facts.put(
                SqlInfo.FLIGHT_SQL_SERVER_ARROW_VERSION,
                Objects.toString(Schema.class.getPackage().getImplementationVersion(), ""));
        facts.put(SqlInfo.SQL_IDENTIFIER_QUOTE_CHAR, "\"");
        facts.put(SqlInfo.SQL_SEARCH_STRING_ESCAPE, "\\");
        facts.put(SqlInfo.SQL_EXTRA_NAME_CHARACTERS, "");
        facts.put(SqlInfo.SQL_SCHEMA_TERM, "namespace");
        facts.put(SqlInfo.SQL_CATALOG_TERM, "");
        facts.put(SqlInfo.SQL_PROCEDURE_TERM, "");
        facts.put(
                SqlInfo.SQL_KEYWORDS,
                List.of(
                        "ASOF",
                        "ILIKE",
                        "LIMIT",
                        "OPTIMIZE",
                        "PIVOT",
                        "PREWARM",
                        "QUALIFY",
                        "SUMMARIZE",
                        "UNPIVOT",
                        "VACUUM"));
        facts.put(SqlInfo.SQL_MAX_STATEMENT_LENGTH, (long) SqlText.LONGEST);
        // Flight SQL has no value for names whose case counts. Nulls come last.
        facts.put(SqlInfo.SQL_IDENTIFIER_CASE, 0);
        facts.put(SqlInfo.SQL_QUOTED_IDENTIFIER_CASE, 0);
        facts.put(SqlInfo.SQL_NULL_ORDERING, 3);
        facts.put(SqlInfo.SQL_SUPPORTED_GROUP_BY, 0b11);
        facts.put(SqlInfo.SQL_SUPPORTED_SUBQUERIES, 0b1111);
        facts.put(SqlInfo.SQL_SUPPORTED_UNIONS, 0b11);
        facts.put(SqlInfo.SQL_OUTER_JOINS_SUPPORT_LEVEL, 0b110);
        facts.put(SqlInfo.SQL_SUPPORTED_RESULT_SET_TYPES, 0b10);
        put(
                facts,
                0,
                SqlInfo.FLIGHT_SQL_SERVER_TRANSACTION,
                SqlInfo.SQL_SUPPORTED_GRAMMAR,
                SqlInfo.SQL_ANSI92_SUPPORTED_LEVEL,
                SqlInfo.SQL_SCHEMAS_SUPPORTED_ACTIONS,
                SqlInfo.SQL_CATALOGS_SUPPORTED_ACTIONS,
                SqlInfo.SQL_SUPPORTED_POSITIONED_COMMANDS,
                SqlInfo.SQL_SUPPORTED_TRANSACTIONS_ISOLATION_LEVELS);
        put(
                facts,
                true,
                SqlInfo.FLIGHT_SQL_SERVER_SQL,
                SqlInfo.FLIGHT_SQL_SERVER_CANCEL,
                SqlInfo.SQL_DDL_TABLE,
                SqlInfo.SQL_SUPPORTS_COLUMN_ALIASING,
                SqlInfo.SQL_NULL_PLUS_NULL_IS_NULL,
                SqlInfo.SQL_SUPPORTS_TABLE_CORRELATION_NAMES,
                SqlInfo.SQL_SUPPORTS_EXPRESSIONS_IN_ORDER_BY,
                SqlInfo.SQL_SUPPORTS_ORDER_BY_UNRELATED,
                SqlInfo.SQL_SUPPORTS_LIKE_ESCAPE_CLAUSE,
                SqlInfo.SQL_SUPPORTS_NON_NULLABLE_COLUMNS,
                SqlInfo.SQL_CORRELATED_SUBQUERIES_SUPPORTED);
        facts.put(SqlInfo.SQL_SUPPORTS_CONVERT, Map.of());
        facts.put(SqlInfo.SQL_DB_SCHEMA_NAME_LENGTH, 0L);
        for (SqlInfo info : SqlInfo.values()) {
            if (info.name().endsWith("_FUNCTIONS")) {
                facts.put(info, List.of());
            } else if (info.name().startsWith("SQL_MAX_") && info != SqlInfo.SQL_MAX_ROW_SIZE_INCLUDES_BLOBS) {
                // Zero stands for no known limit.
                facts.putIfAbsent(info, 0L);
            }
        }
        // The driver reads this one as 64 bits.
        facts.put(SqlInfo.SQL_DEFAULT_TRANSACTION_ISOLATION, 0L);
        put(
                facts,
                false,
                SqlInfo.FLIGHT_SQL_SERVER_READ_ONLY,
                SqlInfo.FLIGHT_SQL_SERVER_SUBSTRAIT,
                SqlInfo.FLIGHT_SQL_SERVER_BULK_INGESTION,
                SqlInfo.SQL_DDL_CATALOG,
                SqlInfo.SQL_DDL_SCHEMA,
                SqlInfo.SQL_ALL_TABLES_ARE_SELECTABLE,
                SqlInfo.SQL_CATALOG_AT_START,
                SqlInfo.SQL_SUPPORTS_DIFFERENT_TABLE_CORRELATION_NAMES,
                SqlInfo.SQL_SUPPORTS_INTEGRITY_ENHANCEMENT_FACILITY,
                SqlInfo.SQL_SELECT_FOR_UPDATE_SUPPORTED,
                SqlInfo.SQL_STORED_PROCEDURES_SUPPORTED,
                SqlInfo.SQL_MAX_ROW_SIZE_INCLUDES_BLOBS,
                SqlInfo.SQL_TRANSACTIONS_SUPPORTED,
                SqlInfo.SQL_DATA_DEFINITION_CAUSES_TRANSACTION_COMMIT,
                SqlInfo.SQL_DATA_DEFINITIONS_IN_TRANSACTIONS_IGNORED,
                SqlInfo.SQL_BATCH_UPDATES_SUPPORTED,
                SqlInfo.SQL_SAVEPOINTS_SUPPORTED,
                SqlInfo.SQL_NAMED_PARAMETERS_SUPPORTED,
                SqlInfo.SQL_LOCATORS_UPDATE_COPY,
                SqlInfo.SQL_STORED_FUNCTIONS_USING_CALL_SYNTAX_SUPPORTED);
        return facts;
    }

    private static void put(Map<SqlInfo, Object> facts, Object value, SqlInfo... infos) {
        Stream.of(infos).forEach(info -> facts.put(info, value));
    }

    /// Our own batches cannot hold a union, so this one is made with Arrow's classes.
    ///
    /// @param wanted empty for all
    static void send(List<Integer> wanted, Call call, Execution execution) {
        try (var root = VectorSchemaRoot.create(Schemas.GET_SQL_INFO_SCHEMA, execution.allocator());
                var writer = new ArrowStreamWriter(root, null, Rows.sender(call))) {
            root.allocateNew();
            var values = (DenseUnionVector) root.getVector(1);
            var counts = new int[MAP + 1];
            int row = 0;
            for (Map.Entry<SqlInfo, Object> fact : facts().entrySet()) {
                if (wanted.isEmpty() || wanted.contains(fact.getKey().getNumber())) {
                    ((UInt4Vector) root.getVector(0)).setSafe(row, fact.getKey().getNumber());
                    byte type = set(values, fact.getValue(), counts);
                    values.setTypeId(row, type);
                    values.setOffset(row++, counts[type]++);
                }
            }
            root.setRowCount(row);
            writer.writeBatch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Appends a value to the member of its type, and returns that.
    private static byte set(DenseUnionVector values, Object value, int[] counts) {
        return switch (value) {
            case Boolean flag -> {
                ((BitVector) values.getVectorByType(FLAG)).setSafe(counts[FLAG], flag ? 1 : 0);
                yield FLAG;
            }
            case Long number -> {
                ((BigIntVector) values.getVectorByType(NUMBER)).setSafe(counts[NUMBER], number);
                yield NUMBER;
            }
            case Integer bits -> {
                ((IntVector) values.getVectorByType(BITS)).setSafe(counts[BITS], bits);
                yield BITS;
            }
            case List<?> texts -> {
                var lists = (ListVector) values.getVectorByType(TEXTS);
                int start = lists.startNewValue(counts[TEXTS]);
                for (int i = 0; i < texts.size(); i++) {
                    ((VarCharVector) lists.getDataVector())
                            .setSafe(start + i, texts.get(i).toString().getBytes(UTF_8));
                }
                lists.endValue(counts[TEXTS], texts.size());
                yield TEXTS;
            }
            // The only map is an empty one.
            case Map<?, ?> _ -> {
                var maps = (ListVector) values.getVectorByType(MAP);
                maps.startNewValue(counts[MAP]);
                maps.endValue(counts[MAP], 0);
                yield MAP;
            }
            default -> {
                ((VarCharVector) values.getVectorByType(TEXT))
                        .setSafe(counts[TEXT], value.toString().getBytes(UTF_8));
                yield TEXT;
            }
        };
    }
}
