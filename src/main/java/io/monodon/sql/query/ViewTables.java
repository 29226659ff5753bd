package io.monodon.sql.query;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.dialect.Dialect;
import io.monodon.sql.dialect.Untranslatable;
import io.monodon.sql.dialect.ViewTranslation;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.iceberg.IcebergTables;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/// Finds the tables that a view of Spark's or Trino's names, as that engine would.
///
/// @param root where its names begin
record ViewTables(
        Gatekeeper gatekeeper,
        IcebergTables iceberg,
        CatalogNames catalogs,
        Caller caller,
        Name root,
        ViewVersion version,
        Dialect dialect) {

    ViewTranslation.Table find(List<String> written) {
        Permit permit = gatekeeper.underRules().admit(caller, Action.READ, root.resolve(inCatalog(written)));
        String sql = Tokens.quote(permit.name());
        if (permit.find(Kind.ICEBERG_VIEW).isPresent()) {
            return new ViewTranslation.Table(sql, iceberg.view(permit).schema());
        }
        if (permit.find(Kind.LANCE_TABLE).isPresent()) {
            throw new Untranslatable("the Lance table " + permit.name());
        }
        return new ViewTranslation.Table(sql, iceberg.open(permit).table().schema());
    }

    /// A name without its catalog, which must be this one.
    private Name inCatalog(List<String> written) {
        boolean trino = dialect == Dialect.TRINO;
        List<String> parts = written.stream()
                .map(part -> trino ? part.toLowerCase(Locale.ROOT) : part)
                .toList();
        boolean hasCatalog = trino ? parts.size() > 2 : parts.size() > 1 && catalogs.has(parts.getFirst());
        checkOurs(hasCatalog ? parts.getFirst() : version.defaultCatalog());
        if (parts.size() == 1) {
            return Name.of(version.defaultNamespace().levels()).child(parts.getFirst());
        }
        var name = new Name(parts.subList(hasCatalog ? 1 : 0, parts.size()));
        // Trino writes nested namespaces as one name with dots.
        return trino ? Name.split(name.parent().join("."), ".").child(name.last()) : name;
    }

    /// @param catalog null for the one that holds the view
    private void checkOurs(@Nullable String catalog) {
        if (catalog != null && !catalogs.has(catalog)) {
            throw new Untranslatable(
                    "the catalog " + catalog + ", which MONODON_CATALOG_NAMES does not list as this one");
        }
    }
}
