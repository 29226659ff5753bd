package io.monodon.sql.catalog;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.schema.Json;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.LanceSnapshot;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;

/// What the right to describe shows of a table or view.
@Singleton
public record Descriptions(Gatekeeper gatekeeper, LanceTables lance, IcebergTables iceberg) {
    /// @param namespace where the lone names of its query lie
    public record View(String query, Name namespace, List<Field> columns) {}

    /// None for a table that is only declared.
    public List<Field> columns(Permit permit) {
        return switch (permit.find().map(Entry::kind).orElse(Kind.NAMESPACE)) {
            case LANCE_TABLE -> {
                OpenTable table = lance.open(permit, null);
                yield table.isOnlyDeclared()
                        ? List.of()
                        : Json.asText(table.schemaOf(table.read(Pin.orNewest(null)))
                                        .toArrow())
                                .getFields()
                                .stream()
                                .filter(field -> !LanceSnapshot.isOrigins(field))
                                .toList();
            }
            case ICEBERG_TABLE -> {
                IcebergTable table = iceberg.open(permit);
                yield FromIceberg.schema(table.rules().shown(table.table())).getFields();
            }
            case ICEBERG_VIEW -> view(permit).columns();
            case GENERIC_TABLE ->
                throw ErrorCode.UNSUPPORTED.error(permit.name() + " is neither a Lance nor an Iceberg table");
            case NAMESPACE -> throw Kind.LANCE_TABLE.missing(permit.name());
        };
    }

    /// In DuckDB's dialect, if it has that.
    public View view(Permit permit) {
        ViewMetadata view = iceberg.view(permit);
        String query = view.currentVersion().representations().stream()
                .filter(SQLViewRepresentation.class::isInstance)
                .map(SQLViewRepresentation.class::cast)
                .max(Comparator.comparing(each -> each.dialect().equalsIgnoreCase("duckdb")))
                .map(SQLViewRepresentation::sql)
                .orElse("");
        return new View(
                query,
                Name.of(view.currentVersion().defaultNamespace().levels()),
                FromIceberg.schema(view.schema().columns()).getFields());
    }

    public List<Field> columnsIfKnown(Caller caller, Name table, Execution execution) {
        return ifKnown(caller, table, execution, this::columns).orElse(List.of());
    }

    /// For listings, which one table that has been dropped or cannot be opened must not fail.
    <T> Optional<T> ifKnown(Caller caller, Name table, Execution execution, Function<Permit, T> read) {
        execution.cancellation().check();
        try {
            return gatekeeper
                    .underRules()
                    .admitIfAllowed(caller, Action.DESCRIBE, table)
                    .map(read);
        } catch (MonodonException e) {
            e.rethrowUnless(
                    ErrorCode.TABLE_NOT_FOUND,
                    ErrorCode.VIEW_NOT_FOUND,
                    ErrorCode.VERSION_NOT_FOUND,
                    ErrorCode.FILE_NOT_FOUND,
                    ErrorCode.DAMAGED_FILE,
                    ErrorCode.UNSUPPORTED,
                    ErrorCode.FORBIDDEN,
                    ErrorCode.INVALID_STATE);
            return Optional.empty();
        }
    }
}
