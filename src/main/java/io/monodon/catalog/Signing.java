package io.monodon.catalog;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.S3Call;
import io.monodon.storage.S3Store;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpRequest;

/// Signs a client's S3 requests with the server's credentials, one at a time, for stores that have no STS. A request
/// is allowed by the Iceberg table whose folder it touches.
@Singleton
public final class Signing {
    private final StorageRoots roots;
    private final Locations locations;
    private final Gatekeeper gatekeeper;

    Signing(StorageRoots roots, Locations locations, Gatekeeper gatekeeper) {
        this.roots = roots;
        this.locations = locations;
        this.gatekeeper = gatekeeper;
    }

    /// @param body needed for a deletion of several objects
    public SdkHttpRequest sign(
            Caller caller, String method, URI uri, Map<String, List<String>> headers, @Nullable String body) {
        S3Call call = roots.all().stream()
                .flatMap(root -> root instanceof S3Store s3
                        ? S3Call.parse(s3, method, uri, headers, body).stream()
                        : Stream.empty())
                .findFirst()
                .orElseThrow(() ->
                        gatekeeper.refuse(caller, Action.READ, "The request is not for a storage root of this server"));
        Permit permit = locations.admitAt(
                caller,
                call.writes() ? Action.WRITE : Action.READ,
                call.locations().getFirst());
        List<ObjectStore> owned = locations.owned(permit);
        S3Store first = null;
        for (String location : call.locations()) {
            ObjectStore folder = owned.stream()
                    .filter(store -> location.startsWith(store.location() + "/"))
                    .findFirst()
                    .orElse(null);
            if (permit.entry().kind() != Kind.ICEBERG_TABLE
                    || !(folder instanceof S3Store s3)
                    || !s3.bucketUrl().equals(call.bucketUrl())) {
                throw gatekeeper.refuse(
                        caller,
                        permit.action(),
                        "A signed request must stay inside one Iceberg table, unlike " + location);
            }
            first = first == null ? s3 : first;
        }
        return requireNonNull(first).sign(call.request(), call.signedBody());
    }
}
