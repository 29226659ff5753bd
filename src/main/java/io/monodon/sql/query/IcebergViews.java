package io.monodon.sql.query;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.sql.text.Parameters;
import io.monodon.tables.iceberg.IcebergTables;
import jakarta.inject.Singleton;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewVersion;

/// Gives the query of an Iceberg view. Its tables are read with the rights of whoever reads the view.
@Singleton
public record IcebergViews(IcebergTables iceberg) {
    public static final String DIALECT = "duckdb";

    Relations.View open(Permit permit) {
        ViewVersion version = iceberg.view(permit).currentVersion();
        String sql = version.representations().stream()
                .filter(SQLViewRepresentation.class::isInstance)
                .map(SQLViewRepresentation.class::cast)
                .filter(each -> each.dialect().equalsIgnoreCase(DIALECT))
                .findFirst()
                .orElseThrow(() ->
                        ErrorCode.UNSUPPORTED.error("The view " + permit.name() + " has no query in DuckDB's dialect"))
                .sql();
        return new Relations.View(
                permit.name(),
                Parameters.NONE.number(sql).text(),
                Scope.of(Name.of(version.defaultNamespace().levels())));
    }
}
