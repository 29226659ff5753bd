package io.monodon.db;

import io.monodon.model.Caller;
import io.monodon.model.Child;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.ParkedState;
import io.monodon.model.Privilege;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads of the tree of names, one statement each.
@Singleton
public final class Tree {
    static final String ENTRY = """
            id, kind, properties, location, adopted, version, metadata_location,
            kind = 'LANCE_TABLE' AND (SELECT true FROM pending_version WHERE entry_id = id LIMIT 1),
            protected""";

    private static final String PARKED = Rights.ME + """
            SELECT %s, full_name, state, %s, valid
            FROM me, parked JOIN entry ON id = entry_id WHERE id = ?""".formatted(ENTRY, Rights.column("ancestors || id"));

    private static final String LEADS_TO_GRANT = Rights.ME + Rights.REACH + "SELECT FROM reach WHERE id = ? LIMIT 1";

    private static final String PATH = """
            WITH RECURSIVE walk AS (
                SELECT id, parent_id, name, 0 AS height FROM entry WHERE id = ?
                UNION ALL
                SELECT entry.id, entry.parent_id, entry.name, height + 1 FROM walk JOIN entry ON entry.id = walk.parent_id)
            SELECT name, id FROM walk ORDER BY height DESC""";
    /// A pending version has been decided, and so belongs to the moment that the statement sees.
    private static final String HEADS = """
            SELECT id, metadata_location,
              greatest(version, (SELECT max(version) FROM pending_version WHERE entry_id = id AND branch = ''))
            FROM entry WHERE id = ANY (?::uuid[])""";

    private static final String MATERIALIZED = """
            SELECT name FROM entry WHERE parent_id = ? AND name = ANY (?::text[])
            AND (SELECT true FROM materialized_view WHERE entry_id = id)""";

    private final Database database;
    private final Resolver resolver;
    private final Resolver listingResolver;
    private final Listings listings;

    public Tree(Database database) {
        this.database = database;
        resolver = new Resolver(database, false);
        listingResolver = new Resolver(database, true);
        listings = new Listings(database);
    }

    /// What a name and its parent stand for, and the storage root that the parent has picked or inherited.
    ///
    /// @param held the caller's privileges on the entry, or else on the nearest one above its name
    /// @param heldAbove those on the nearest entry above its name
    /// @param ruled the grants among those held that have a rule, the nearest first
    /// @param valid false once the caller's credential is revoked
    /// @param childStamp changes whenever a listing of the entry could; null unless it was resolved to be listed
    public record Resolution(
            @Nullable Entry entry,
            @Nullable Entry parent,
            @Nullable String storageRoot,
            Set<Privilege> held,
            Set<Privilege> heldAbove,
            List<RuledGrant> ruled,
            boolean valid,
            @Nullable Long childStamp) {}

    /// An entry that is out of the tree, with the name that it had or is to have.
    public record Parked(Name name, ParkedState state, Resolution found) {}

    public record Head(@Nullable String metadataLocation, long version) {}

    /// Which children of a namespace to list.
    ///
    /// @param orProperty a property that brings in a child of another kind
    /// @param held the caller's privileges on the namespace, which decide what they see in it
    public record Listing(
            UUID namespace,
            Set<Kind> kinds,
            @Nullable String orProperty,
            String after,
            int limit,
            Caller caller,
            Set<Privilege> held) {}

    public Resolution resolve(Caller caller, Name name) {
        return resolver.resolve(caller, name);
    }

    public Resolution resolveToList(Caller caller, Name name) {
        return listingResolver.resolve(caller, name);
    }

    public Optional<Parked> parked(Caller caller, UUID id) {
        return database.first(Rights.of(caller, PARKED, id), row -> {
            Rights.Held held = caller.isUnrestricted()
                    ? new Rights.Held(Privilege.OWN.implied(), List.of())
                    : Rights.read(row, 12);
            return new Parked(
                    new Name(Database.texts(row, 10)),
                    ParkedState.valueOf(row.getString(11)),
                    new Resolution(
                            entry(row), null, null, held.whole(), Set.of(), held.ruled(), row.getBoolean(13), null));
        });
    }

    /// Whether the caller has a grant on an entry or on one below it.
    public boolean leadsToGrant(Caller caller, UUID id) {
        return database.first(Rights.of(caller, LEADS_TO_GRANT, id), _ -> true).isPresent();
    }

    /// The name of an entry that is in the tree. Only the root's own name is empty.
    public Optional<Name> nameOf(UUID id) {
        List<String> parts = database.query(Sql.of(PATH, id), row -> row.getString(1));
        return parts.isEmpty() || !parts.getFirst().isEmpty()
                ? Optional.empty()
                : Optional.of(new Name(parts.subList(1, parts.size())));
    }

    /// An entry and the namespaces above it, the nearest first.
    public List<UUID> upwardsFrom(UUID id) {
        return database.query(Sql.of(PATH, id), row -> row.getObject(2, UUID.class))
                .reversed();
    }

    /// The entries out of the tree that had this name, or are to have it.
    public List<UUID> parkedAs(Name name) {
        Sql ids = Sql.of("SELECT entry_id FROM parked WHERE full_name = ?::text[]", (Object)
                name.parts().toArray(String[]::new));
        return database.query(ids, row -> row.getObject(1, UUID.class));
    }

    /// The heads of tables at one moment.
    public Map<UUID, Head> heads(Set<UUID> tables) {
        return database
                .query(
                        Sql.of(HEADS, (Object) tables.toArray(UUID[]::new)),
                        row -> Map.entry(row.getObject(1, UUID.class), new Head(row.getString(2), row.getLong(3))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public List<Child> children(Listing listing) {
        return listings.children(listing);
    }

    /// @param stamp the namespace's [Resolution#childStamp]
    public List<String> childNames(Listing listing, @Nullable Long stamp) {
        return listings.names(listing, stamp);
    }

    /// Those of some names in a namespace that are materialized views.
    public Set<String> materializedViews(UUID namespace, List<String> names) {
        Sql views = Sql.of(MATERIALIZED, namespace, names.toArray(String[]::new));
        return Set.copyOf(database.query(views, row -> row.getString(1)));
    }

    public static String[] names(Set<Kind> kinds) {
        return kinds.stream().map(Kind::name).toArray(String[]::new);
    }

    static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getObject(1, UUID.class),
                Kind.valueOf(row.getString(2)),
                PropertiesColumn.read(row.getString(3)),
                row.getString(4),
                row.getBoolean(5),
                row.getLong(6),
                row.getString(7),
                row.getBoolean(8),
                row.getBoolean(9));
    }
}
