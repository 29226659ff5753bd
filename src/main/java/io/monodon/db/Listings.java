package io.monodon.db;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.model.Child;
import io.monodon.model.Kind;
import io.monodon.model.Privilege;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Lists a namespace's children, in at most one statement.
final class Listings {
    private static final long CACHE_BYTES = 16 << 20;
    private static final int BYTES_BESIDE_NAME = 48;
    private static final int BYTES_BESIDE_PAGE = 1024;

    private static final String CHILDREN = """
            SELECT name, kind, version FROM entry
            WHERE parent_id = ? AND name > ? AND (%s) %s
            ORDER BY name LIMIT ?""";
    private static final String IN_SIGHT = "AND (kind = 'NAMESPACE' AND ? OR id IN (SELECT id FROM reach))";

    private final Database database;
    private final Cache<Page, Stamped> cache = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<Page, Stamped>weigher(
                    (page, known) -> BYTES_BESIDE_PAGE + page.after().length() + known.bytes())
            .executor(Runnable::run)
            .build();

    private record Page(
            UUID namespace, Set<Kind> kinds, @Nullable String orProperty, String after, int limit) {}

    /// Names that were read after their namespace was seen to have this stamp. Once it has another, it never has this
    /// again.
    private record Stamped(long stamp, List<String> names) {
        int bytes() {
            return names.stream()
                    .mapToInt(name -> BYTES_BESIDE_NAME + name.length())
                    .sum();
        }
    }

    Listings(Database database) {
        this.database = database;
    }

    List<Child> children(Tree.Listing listing) {
        return database.query(
                select(listing), row -> new Child(row.getString(1), Kind.valueOf(row.getString(2)), row.getLong(3)));
    }

    List<String> names(Tree.Listing listing, @Nullable Long stamp) {
        // What other callers see depends on their grants, which leave the stamp alone.
        if (stamp == null || !seesAll(listing)) {
            return readNames(listing);
        }
        var page =
                new Page(listing.namespace(), listing.kinds(), listing.orProperty(), listing.after(), listing.limit());
        Stamped known = cache.getIfPresent(page);
        if (known == null || known.stamp() != stamp) {
            known = new Stamped(stamp, readNames(listing));
            cache.put(page, known);
        }
        return known.names();
    }

    private List<String> readNames(Tree.Listing listing) {
        Sql children = select(listing);
        // One row costs half of what a thousand do. No name holds a line break.
        String joined = "SELECT string_agg(name, chr(10)) FROM (" + children.text() + ") page HAVING count(*) > 0";
        return database.first(
                        new Sql(joined, children.arguments()),
                        row -> List.of(row.getString(1).split("\n")))
                .orElse(List.of());
    }

    private static boolean seesAll(Tree.Listing of) {
        return of.held().contains(Privilege.DESCRIBE);
    }

    private static Sql select(Tree.Listing of) {
        return seesAll(of)
                ? Sql.of(CHILDREN.formatted(wanted(of), ""), of.namespace(), of.after(), of.limit())
                : Rights.of(
                        of.caller(),
                        Rights.ME + Rights.REACH + CHILDREN.formatted(wanted(of), IN_SIGHT),
                        of.namespace(),
                        of.after(),
                        of.held().contains(Privilege.CREATE),
                        of.limit());
    }

    /// Written out, since only then can the planner choose a partial index. No part of it comes from a user.
    private static String wanted(Tree.Listing of) {
        return Stream.concat(
                        of.kinds().stream().sorted().map(kind -> "kind = '" + kind.name() + "'"),
                        Stream.ofNullable(of.orProperty()).map(name -> "properties -> '" + name + "' IS NOT NULL"))
                .collect(Collectors.joining(" OR "));
    }
}
