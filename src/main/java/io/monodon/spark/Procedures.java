package io.monodon.spark;

import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.derive.column.Backfill;
import io.monodon.derive.view.Refresh;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Name;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/// The procedures of the namespace `system`, whose tasks run on executors.
final class Procedures {
    private static final String[] NAMESPACE = {"system"};
    private static final ProcedureParameter TABLE = text("table");
    private static final List<Definition> ALL = List.of(
            new Definition(
                    "compact",
                    "Merges small fragments and drops deleted rows",
                    List.of(TABLE, optional("target_rows", DataTypes.IntegerType, "" + FragmentWriter.FULL_ROWS)),
                    List.of("version", "fragments_removed", "fragments_added"),
                    Procedures::compact),
            new Definition(
                    "create_index",
                    "Builds an index, in place of any of that name",
                    List.of(
                            TABLE,
                            text("column"),
                            text("type"),
                            optional("name", DataTypes.StringType, "''"),
                            optional(
                                    "options",
                                    DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType),
                                    "map()"),
                            optional("segment_rows", DataTypes.IntegerType, "" + 4 * FragmentWriter.FULL_ROWS)),
                    List.of("version", "segments"),
                    Procedures::createIndex),
            new Definition(
                    "backfill",
                    "Fills the computed columns",
                    List.of(TABLE),
                    List.of("version", "rows_assigned", "rows_failed", "rows_remaining"),
                    Procedures::backfill),
            new Definition(
                    "refresh_view",
                    "Brings a materialized view in step with its source",
                    List.of(TABLE, optional("full", DataTypes.BooleanType, "false")),
                    List.of("version", "rows_written", "rows_deleted", "rows_failed", "source_version"),
                    Procedures::refreshView));

    private Procedures() {}

    private record Definition(
            String name,
            String description,
            List<ProcedureParameter> parameters,
            List<String> results,
            BiFunction<RemoteTable, InternalRow, List<Long>> body) {}

    private static ProcedureParameter text(String name) {
        return ProcedureParameter.in(name, DataTypes.StringType).build();
    }

    private static ProcedureParameter optional(String name, DataType type, String fallback) {
        return ProcedureParameter.in(name, type).defaultValue(fallback).build();
    }

    static Identifier[] list(String[] namespace) {
        return ALL.stream()
                .filter(_ -> Arrays.equals(namespace, NAMESPACE))
                .map(procedure -> Identifier.of(NAMESPACE, procedure.name()))
                .toArray(Identifier[]::new);
    }

    static UnboundProcedure load(Client connection, Identifier name) {
        return ALL.stream()
                .filter(procedure -> Arrays.equals(name.namespace(), NAMESPACE)
                        && procedure.name().equalsIgnoreCase(name.name()))
                .map(procedure -> new Call(connection, procedure))
                .findFirst()
                .orElseThrow(() -> ErrorCode.NOT_FOUND.error(
                        "There is no procedure " + name + ", only " + List.of(list(NAMESPACE))));
    }

    private static List<Long> compact(RemoteTable table, InternalRow arguments) {
        Compaction.Result result = ClusterWork.compact(table, arguments.getInt(1));
        return List.of(result.snapshot().version(), (long) result.fragmentsRemoved(), (long) result.fragmentsAdded());
    }

    private static List<Long> createIndex(RemoteTable table, InternalRow arguments) {
        String column = arguments.getString(1);
        String type = arguments.getString(2);
        IndexKind kind = Stream.of(IndexKind.values())
                .filter(each -> each.name().equalsIgnoreCase(type))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                        "'type' is one of " + List.of(IndexKind.values()) + ", not '" + type + "'"));
        MapData given = arguments.getMap(4);
        var options = new HashMap<String, String>();
        for (int i = 0; i < given.numElements(); i++) {
            if (!given.valueArray().isNullAt(i)) {
                options.put(
                        given.keyArray().getUTF8String(i).toString(),
                        given.valueArray().getUTF8String(i).toString());
            }
        }
        IndexRequest request = Indexes.named(
                table.open().latest(), new IndexRequest(arguments.getString(3), column, kind, options), List.of());
        Snapshot made = ClusterWork.createIndex(table, request, arguments.getInt(5));
        return List.of(
                made.version(), (long) Indexes.segments(made, request.name()).size());
    }

    private static List<Long> backfill(RemoteTable table, InternalRow arguments) {
        Backfill.Result result = DerivedWork.backfill(table);
        return List.of(result.publishedVersion(), result.rowsAssigned(), result.rowsFailed(), result.rowsRemaining());
    }

    private static List<Long> refreshView(RemoteTable view, InternalRow arguments) {
        Refresh.Result result = DerivedWork.refresh(view, arguments.getBoolean(1));
        return List.of(
                result.version(),
                result.rowsWritten(),
                result.rowsDeleted(),
                result.rowsFailed(),
                result.sourceVersion());
    }

    private record Call(Client connection, Definition definition) implements UnboundProcedure, BoundProcedure {
        @Override
        public String name() {
            return definition.name();
        }

        @Override
        public String description() {
            return definition.description();
        }

        @Override
        public BoundProcedure bind(StructType arguments) {
            return this;
        }

        @Override
        public ProcedureParameter[] parameters() {
            return definition.parameters().toArray(ProcedureParameter[]::new);
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }

        @Override
        public Iterator<Scan> call(InternalRow arguments) {
            for (int i = 0; i < arguments.numFields(); i++) {
                ProcedureParameter parameter = definition.parameters().get(i);
                if (arguments.isNullAt(i) || (parameter.dataType() instanceof IntegerType && arguments.getInt(i) < 1)) {
                    throw ErrorCode.INVALID_INPUT.error(
                            "'" + parameter.name() + "' cannot be null, nor a number below 1");
                }
            }
            RemoteTable table = RemoteTable.describe(connection, Name.fromString(arguments.getString(0)))
                    .table();
            table.checkReadable();
            var row = new GenericInternalRow(
                    definition.body().apply(table, arguments).toArray());
            var schema = new StructType(definition.results().stream()
                    .map(name -> DataTypes.createStructField(name, DataTypes.LongType, false))
                    .toArray(StructField[]::new));
            return List.<Scan>of(new Result(schema, new InternalRow[] {row})).iterator();
        }
    }

    private record Result(StructType readSchema, InternalRow[] rows) implements LocalScan {}
}
