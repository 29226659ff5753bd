package io.monodon.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.access.AuditLog;
import io.monodon.access.Permit;
import io.monodon.model.Kind;
import io.monodon.model.ParkedState;
import io.monodon.model.Periods;
import io.monodon.model.Privilege;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StorageProvider;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Gives clients short-lived storage credentials that reach one table, for as much as the caller may do with it.
@Singleton
public final class Vending {
    private static final int MOST_CACHED = 10_000;

    private final Locations locations;
    private final Loans loans;
    private final AuditLog audit;
    private final Periods periods;
    private final Cache<Key, StorageProvider.Credentials> sessions;

    Vending(Locations locations, Loans loans, AuditLog audit, Periods periods) {
        this.locations = locations;
        this.loans = loans;
        this.audit = audit;
        this.periods = periods;
        sessions = Caffeine.newBuilder()
                .maximumSize(MOST_CACHED)
                .expireAfterWrite(periods.credentials().dividedBy(2))
                .build();
    }

    /// @param folders those that the session reaches
    public record Vended(List<String> folders, StorageProvider.Credentials session) {}

    /// A session is handed out again only to the same caller, for the same rights.
    private record Key(String caller, StorageProvider.Scope scope) {}

    /// Empty if the storage root vends nothing, or the caller may not read the table.
    ///
    /// @param managed whether the client commits its Lance versions through the catalog
    public Optional<Vended> vend(Permit permit, boolean managed) {
        ObjectStore home = locations.open(permit);
        if (!home.provider().vends() || !permit.holds(Privilege.READ)) {
            return Optional.empty();
        }
        List<String> owned =
                reachable(home, permit.entry().kind() == Kind.LANCE_TABLE ? List.of(home) : locations.owned(permit));
        List<String> borrowed = reachable(home, borrowed(permit));
        List<String> all = Stream.concat(owned.stream(), borrowed.stream()).toList();
        // A dropped table must stay restorable.
        boolean writes =
                permit.holds(Privilege.WRITE) && permit.parked().orElse(ParkedState.STAGED) == ParkedState.STAGED;
        var key = new Key(
                permit.caller().name(),
                writes
                        ? new StorageProvider.Scope(owned, borrowed, managed)
                        : new StorageProvider.Scope(List.of(), all, false));
        StorageProvider.Credentials session = sessions.getIfPresent(key);
        // The service may have granted less time than was asked.
        if (session == null
                || session.expires()
                        .isBefore(Instant.now().plus(periods.credentials().dividedBy(3)))) {
            session = home.provider().vend(key.caller(), key.scope(), periods.credentials());
            audit.record(
                    permit.caller(),
                    "vend_credentials",
                    permit.name(),
                    "%s until %s, as %s".formatted(writes ? "write" : "read", session.expires(), session.id()));
            sessions.put(key, session);
        }
        return Optional.of(new Vended(all, session));
    }

    /// What the table has on loan and the caller may read.
    private List<ObjectStore> borrowed(Permit permit) {
        return permit.entry().kind() == Kind.LANCE_TABLE
                ? loans.borrowedBy(permit).stream()
                        .filter(folder -> locations.isReadable(permit.caller(), folder))
                        .map(loans::folder)
                        .toList()
                : List.of();
    }

    /// Credentials are those of one storage root.
    private static List<String> reachable(ObjectStore home, List<ObjectStore> folders) {
        return folders.stream()
                .filter(folder -> folder.provider().equals(home.provider()))
                .map(ObjectStore::location)
                .toList();
    }
}
