package io.monodon.db;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.model.Child;
import io.monodon.model.Kind;
import io.monodon.model.Privilege;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Lists a namespace's children, in one statement.
final class Listings {
    private static final long CACHE_BYTES = 16 << 20;
    private static final int BYTES_BESIDE_NAME = 48;
    private static final int BYTES_BESIDE_PAGE = 1024;

    private static final String CHILDREN = """
            SELECT name, kind, version FROM entry
            WHERE parent_id = ? AND name > ? AND (%s) %s
            ORDER BY name LIMIT ?""";
    private static final String IN_SIGHT = "AND (kind = 'NAMESPACE' AND ? OR id IN (SELECT id FROM reach))";

    /// One row costs half of what a thousand do. No name holds a line break.
    private static final String NAMES_IF_CHANGED = """
            SELECT stamp, CASE WHEN stamp IS DISTINCT FROM known THEN (
                SELECT coalesce(string_agg(name, chr(10)), '') FROM (%s) page) END
            FROM (SELECT coalesce(bit_xor(stamp), 0) AS stamp, ?::bigint AS known FROM child_stamp WHERE namespace = ?) now""";

    private final Database database;
    private final SharedLookups<Page, Page, List<String>> pages;
    private final Cache<Page, Stamped> cache = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<Page, Stamped>weigher(
                    (page, known) -> BYTES_BESIDE_PAGE + page.listing().after().length() + known.bytes())
            .executor(Runnable::run)
            .build();

    private record Page(Tree.Listing listing, Asker asker) {}

    /// Names as they are while their namespace has this stamp.
    private record Stamped(long stamp, List<String> names) {
        int bytes() {
            return names.stream()
                    .mapToInt(name -> BYTES_BESIDE_NAME + name.length())
                    .sum();
        }
    }

    Listings(Database database) {
        this.database = database;
        pages = new SharedLookups<>(Tree.STATEMENTS_AT_ONCE, (page, _) -> Map.of(page, readNames(page)));
    }

    List<Child> children(Tree.Listing listing) {
        return database.query(
                select(listing), row -> new Child(row.getString(1), Kind.valueOf(row.getString(2)), row.getLong(3)));
    }

    List<String> names(Tree.Listing listing) {
        var page = new Page(listing, Asker.of(listing.caller()));
        return pages.get(page, page);
    }

    private List<String> readNames(Page page) {
        Stamped known = cache.getIfPresent(page);
        Sql children = select(page.listing());
        var arguments = new ArrayList<@Nullable Object>(children.arguments());
        Collections.addAll(
                arguments, known == null ? null : known.stamp(), page.listing().namespace());
        return database.query(new Sql(NAMES_IF_CHANGED.replace("%s", children.text()), arguments), row -> {
                    String joined = row.getString(2);
                    return joined == null ? requireNonNull(known).names() : keep(page, row.getLong(1), joined);
                })
                .getFirst();
    }

    private List<String> keep(Page page, long stamp, String joined) {
        List<String> names = joined.isEmpty() ? List.of() : List.of(joined.split("\n"));
        // What other callers see depends on their grants, which leave the stamp alone.
        if (seesAll(page.listing())) {
            cache.put(page, new Stamped(stamp, names));
        }
        return names;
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
