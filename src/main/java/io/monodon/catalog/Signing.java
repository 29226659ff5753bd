package io.monodon.catalog;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StorageProvider;
import io.monodon.storage.roots.StorageRoots;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/// Signs a client's storage requests with the server's credentials, one at a time, for roots that vend none. A request
/// is allowed by the Iceberg table whose folder it touches.
@Singleton
public record Signing(StorageRoots roots, Locations locations, Gatekeeper gatekeeper) {
    /// @param table the one for which the client asks, which matters only to a request that lacks its body
    public StorageProvider.Request sign(Caller caller, Name table, StorageProvider.Request request) {
        boolean lacksBody =
                roots.all().stream().anyMatch(root -> root.provider().lacksBody(request));
        return signWhole(caller, lacksBody ? withBody(caller, table, request) : request);
    }

    private StorageProvider.Request withBody(Caller caller, Name table, StorageProvider.Request request) {
        Permit permit = gatekeeper.admit(caller, Action.WRITE, table);
        var _ = permit.entry(Kind.ICEBERG_TABLE);
        return locations.owned(permit).stream()
                .flatMap(folder -> folder.provider().restoreBody(request, folder).stream())
                .findFirst()
                .orElseThrow(() -> gatekeeper.refuse(
                        caller,
                        Action.WRITE,
                        "A deletion without its body is signed only if its checksum names one file of " + table));
    }

    private StorageProvider.Request signWhole(Caller caller, StorageProvider.Request request) {
        StorageProvider.Signable asked = roots.all().stream()
                .flatMap(root -> root.provider().parse(request).stream())
                .findFirst()
                .orElseThrow(() ->
                        gatekeeper.refuse(caller, Action.READ, "The request is not for a storage root of this server"));
        Permit permit = locations.admitAt(
                caller,
                asked.writes() ? Action.WRITE : Action.READ,
                asked.locations().getFirst());
        List<ObjectStore> owned = permit.entry().kind() == Kind.ICEBERG_TABLE ? locations.owned(permit) : List.of();
        // Roots on different services can have buckets of one name, so the folder's own provider must know the request
        // too.
        var signers = new LinkedHashMap<StorageProvider, Optional<StorageProvider.Signable>>();
        for (String location : asked.locations()) {
            var _ = owned.stream()
                    .filter(folder -> location.startsWith(folder.location() + "/"))
                    .findFirst()
                    .flatMap(folder -> signers.computeIfAbsent(folder.provider(), provider -> provider.parse(request)))
                    .orElseThrow(() -> gatekeeper.refuse(
                            caller,
                            permit.action(),
                            "A signed request must stay inside one Iceberg table, unlike " + location));
        }
        return signers.firstEntry().getValue().orElseThrow().sign();
    }
}
