package io.monodon.api.flight;

import com.google.protobuf.Any;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.model.Caller;
import io.monodon.sql.catalog.Descriptions;
import io.monodon.sql.catalog.NameFilter;
import io.monodon.sql.catalog.RowStreams;
import io.monodon.sql.catalog.SqlTypes;
import io.monodon.sql.catalog.TableType;
import io.monodon.sql.catalog.VisibleNames;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.flight.sql.FlightSqlProducer.Schemas;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// The calls by which tools browse. Every namespace is a schema, named by its id, and there are no catalogs or keys.
@Singleton
record CatalogCalls(VisibleNames names, Descriptions descriptions, MemoryBudget budget) {
    static Schema schemaOf(Any command) {
        return switch (Messages.typeOf(command)) {
            case "CommandGetSqlInfo" -> Schemas.GET_SQL_INFO_SCHEMA;
            case "CommandGetCatalogs" -> Schemas.GET_CATALOGS_SCHEMA;
            case "CommandGetDbSchemas" -> Schemas.GET_SCHEMAS_SCHEMA;
            case "CommandGetTableTypes" -> Schemas.GET_TABLE_TYPES_SCHEMA;
            case "CommandGetPrimaryKeys" -> Schemas.GET_PRIMARY_KEYS_SCHEMA;
            case "CommandGetImportedKeys" -> Schemas.GET_IMPORTED_KEYS_SCHEMA;
            case "CommandGetExportedKeys" -> Schemas.GET_EXPORTED_KEYS_SCHEMA;
            case "CommandGetCrossReference" -> Schemas.GET_CROSS_REFERENCE_SCHEMA;
            case "CommandGetTables" ->
                Messages.unpack(command, FlightSql.CommandGetTables.class).getIncludeSchema()
                        ? Schemas.GET_TABLES_SCHEMA
                        : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA;
            default -> throw Messages.unsupported(Messages.typeOf(command));
        };
    }

    void send(Any command, Call call) {
        Schema schema = schemaOf(command);
        budget.run(call.caller().name(), call.cancellation(), execution -> {
            if (command.is(FlightSql.CommandGetSqlInfo.class)) {
                ServerInfo.send(
                        Messages.unpack(command, FlightSql.CommandGetSqlInfo.class)
                                .getInfoList(),
                        call,
                        execution);
                return schema;
            }
            try (BatchStream rows = RowStreams.of(schema, rows(command, call.caller(), execution), execution)) {
                Rows.send(rows, call);
                return schema;
            }
        });
    }

    private Stream<List<?>> rows(Any command, Caller caller, Execution execution) {
        return switch (Messages.typeOf(command)) {
            case "CommandGetTableTypes" -> Stream.of(TableType.values()).map(type -> List.of(type.label()));
            case "CommandGetDbSchemas" ->
                schemas(Messages.unpack(command, FlightSql.CommandGetDbSchemas.class), caller, execution);
            case "CommandGetTables" ->
                tables(Messages.unpack(command, FlightSql.CommandGetTables.class), caller, execution);
            default -> Stream.empty();
        };
    }

    private Stream<List<?>> schemas(FlightSql.CommandGetDbSchemas asked, Caller caller, Execution execution) {
        if (!asked.getCatalog().isEmpty()) {
            return Stream.empty();
        }
        NameFilter wanted = like(asked.hasDbSchemaFilterPattern(), asked.getDbSchemaFilterPattern(), execution);
        return names.namespaces(caller, wanted, execution)
                .map(namespace -> Arrays.asList(null, namespace.name().id()));
    }

    private Stream<List<?>> tables(FlightSql.CommandGetTables asked, Caller caller, Execution execution) {
        if (!asked.getCatalog().isEmpty()) {
            return Stream.empty();
        }
        return names.tables(
                        caller,
                        like(asked.hasDbSchemaFilterPattern(), asked.getDbSchemaFilterPattern(), execution),
                        like(asked.hasTableNameFilterPattern(), asked.getTableNameFilterPattern(), execution),
                        execution)
                .filter(table -> asked.getTableTypesCount() == 0
                        || asked.getTableTypesList().contains(table.type().label()))
                .map(table -> Arrays.asList(
                        null,
                        table.name().parent().id(),
                        table.name().last(),
                        table.type().label(),
                        asked.getIncludeSchema()
                                ? Rows.encode(forTools(descriptions.columnsIfKnown(caller, table.name(), execution)))
                                : null));
    }

    private static NameFilter like(boolean given, String pattern, Execution execution) {
        return given ? NameFilter.like(pattern, execution) : NameFilter.ANY;
    }

    private static Schema forTools(List<Field> columns) {
        return new Schema(columns.stream()
                .map(column -> Fields.rewrite(
                        column,
                        field -> new Field(
                                field.getName(),
                                new FieldType(
                                        field.isNullable(),
                                        field.getType(),
                                        null,
                                        new FlightSqlColumnMetadata.Builder()
                                                .typeName(SqlTypes.nameOf(field))
                                                .build()
                                                .getMetadataMap()),
                                field.getChildren())))
                .toList());
    }
}
