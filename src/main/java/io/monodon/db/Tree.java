package io.monodon.db;

import io.monodon.model.Child;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Reads of the tree of names, one statement each.
@Singleton
public final class Tree {
    /// Walks down from the root and returns the last two steps, if it gets that far.
    private static final String RESOLVE = """
            WITH RECURSIVE walk AS (
                SELECT entry.*, 0 AS depth, properties ->> 'storage-root' AS root
                FROM entry WHERE id = '00000000-0000-0000-0000-000000000000'
              UNION ALL
                SELECT child.*, depth + 1, coalesce(child.properties ->> 'storage-root', root)
                FROM walk, LATERAL (
                    SELECT * FROM entry WHERE parent_id = walk.id AND name = (?::text[])[depth + 1] LIMIT 1) child)
            SELECT id, kind, properties, location, adopted, version, metadata_location,
                   kind = 'LANCE_TABLE' AND (SELECT true FROM pending_version WHERE entry_id = id LIMIT 1), depth, root
            FROM walk WHERE depth >= ?""";

    private static final String NAME = """
            WITH RECURSIVE walk AS (
                SELECT parent_id, name, 0 AS height FROM entry WHERE id = ?
              UNION ALL
                SELECT entry.parent_id, entry.name, height + 1 FROM walk JOIN entry ON entry.id = walk.parent_id)
            SELECT name FROM walk ORDER BY height DESC""";

    private static final String CHILDREN = """
            SELECT name, kind, version FROM entry
            WHERE parent_id = ? AND name > ? AND kind = ANY (?::text[]) ORDER BY name LIMIT ?""";

    /// One row costs half of what a thousand do. No name holds a line break.
    private static final String CHILD_NAMES = """
            SELECT string_agg(name, chr(10)) FROM (
                SELECT name FROM entry
                WHERE parent_id = ? AND name > ? AND (kind = ANY (?::text[]) OR properties -> ?::text IS NOT NULL)
                ORDER BY name LIMIT ?) page
            HAVING count(*) > 0""";

    private final Database database;

    public Tree(Database database) {
        this.database = database;
    }

    /// What a name and its parent stand for, and the storage root that the parent has picked or inherited.
    public record Resolution(
            @Nullable Entry entry,
            @Nullable Entry parent,
            @Nullable String storageRoot) {}

    private record Step(Entry entry, int depth, @Nullable String storageRoot) {}

    public Resolution resolve(Name name) {
        int depth = name.parts().size();
        Entry entry = null;
        Step parent = null;
        Sql sql = Sql.of(RESOLVE, name.parts().toArray(String[]::new), depth - 1);
        for (Step step : database.query(sql, row -> new Step(entry(row), row.getInt(9), row.getString(10)))) {
            if (step.depth() == depth) {
                entry = step.entry();
            } else if (step.entry().kind() == Kind.NAMESPACE) {
                parent = step;
            }
        }
        return parent == null
                ? new Resolution(entry, null, null)
                : new Resolution(entry, parent.entry(), parent.storageRoot());
    }

    public Optional<Name> nameOf(UUID id) {
        List<String> parts = database.query(Sql.of(NAME, id), row -> row.getString(1));
        return parts.isEmpty() ? Optional.empty() : Optional.of(new Name(parts.subList(1, parts.size())));
    }

    public List<Child> children(UUID namespace, Set<Kind> kinds, String after, int limit) {
        return database.query(
                Sql.of(CHILDREN, namespace, after, names(kinds), limit),
                row -> new Child(row.getString(1), Kind.valueOf(row.getString(2)), row.getLong(3)));
    }

    public List<String> childNames(
            UUID namespace, Set<Kind> kinds, @Nullable String orProperty, String after, int limit) {
        Sql sql = Sql.of(CHILD_NAMES, namespace, after, names(kinds), orProperty, limit);
        return database.query(sql, row -> List.of(row.getString(1).split("\n"))).stream()
                .findFirst()
                .orElse(List.of());
    }

    public static String[] names(Set<Kind> kinds) {
        return kinds.stream().map(Kind::name).toArray(String[]::new);
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getObject(1, UUID.class),
                Kind.valueOf(row.getString(2)),
                PropertiesColumn.read(row.getString(3)),
                row.getString(4),
                row.getBoolean(5),
                row.getLong(6),
                row.getString(7),
                row.getBoolean(8));
    }
}
