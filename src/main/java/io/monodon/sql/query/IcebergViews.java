package io.monodon.sql.query;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.sql.dialect.Dialect;
import io.monodon.sql.dialect.Untranslatable;
import io.monodon.sql.dialect.ViewTranslation;
import io.monodon.sql.text.Parameters;
import io.monodon.sql.text.SqlText;
import io.monodon.tables.iceberg.IcebergTables;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

/// Gives the query of an Iceberg view: the one in DuckDB's dialect, or else a translation of Spark's or Trino's. Its
/// tables are read with the rights of whoever reads the view.
@Singleton
public record IcebergViews(Gatekeeper gatekeeper, IcebergTables iceberg, CatalogNames catalogs) {
    public static final String DIALECT = "duckdb";

    Relations.View open(Permit permit) {
        ViewMetadata view = iceberg.view(permit);
        ViewVersion version = view.currentVersion();
        Optional<String> own = queryIn(DIALECT, version);
        Name root = ViewScope.rootOf(permit.name(), view);
        if (own.isPresent()) {
            Scope scope = Scope.of(Name.of(version.defaultNamespace().levels()));
            return new Relations.View(
                    permit.name(),
                    Parameters.NONE.number(own.get()).text(),
                    written -> root.resolve(scope.resolve(written)));
        }
        var refusals = new ArrayList<String>();
        for (Dialect dialect : Dialect.values()) {
            Optional<String> query = queryIn(dialect.name(), version);
            try {
                if (query.isPresent()) {
                    String translated = translate(query.get(), dialect, permit, view, root);
                    return new Relations.View(permit.name(), SqlText.join(translated), Scope.ROOT);
                }
            } catch (Untranslatable e) {
                refusals.add("its query for %s uses %s".formatted(dialect.engine(), e.getMessage()));
            }
        }
        throw ErrorCode.UNSUPPORTED.error(
                refusals.isEmpty()
                        ? "The view " + permit.name() + " has no query in the dialect of DuckDB, Spark or Trino"
                        : "The view %s could give other rows here than in its own engine: %s"
                                .formatted(permit.name(), String.join("; and ", refusals)));
    }

    private String translate(String query, Dialect dialect, Permit permit, ViewMetadata view, Name root) {
        var tables =
                new ViewTables(gatekeeper, iceberg, catalogs, permit.caller(), root, view.currentVersion(), dialect);
        var found = new HashMap<List<String>, ViewTranslation.Table>();
        return ViewTranslation.translate(
                dialect,
                query,
                view.schema(),
                queryNames(view, dialect),
                name -> found.computeIfAbsent(name, tables::find));
    }

    /// Spark lets a view rename its query's columns, and notes their own names between commas.
    private static List<String> queryNames(ViewMetadata view, Dialect dialect) {
        List<String> declared =
                view.schema().columns().stream().map(Types.NestedField::name).toList();
        String noted = dialect == Dialect.SPARK ? view.properties().get("spark.query-column-names") : null;
        return noted != null && noted.split(",").length == declared.size() ? List.of(noted.split(",")) : declared;
    }

    private static Optional<String> queryIn(String dialect, ViewVersion version) {
        return version.representations().stream()
                .filter(SQLViewRepresentation.class::isInstance)
                .map(SQLViewRepresentation.class::cast)
                .filter(each -> each.dialect().equalsIgnoreCase(dialect))
                .map(SQLViewRepresentation::sql)
                .findFirst();
    }
}
