package io.monodon.sql.query;

import java.util.List;

/// The names under which Spark and Trino know this catalog. Each engine's own settings choose them, and its views
/// hold them.
public record CatalogNames(List<String> names) {
    boolean has(String name) {
        return names.stream().anyMatch(name::equalsIgnoreCase);
    }
}
