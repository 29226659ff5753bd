package io.monodon.storage;

import io.monodon.base.ErrorCode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One kind of storage, with the address and credentials of one root. It opens locations for the server, describes the
/// service to clients, and gives them access of their own: by vending credentials, or by signing their requests.
public interface StorageProvider {
    /// Each client has its own names for settings.
    enum Client {
        LANCE,
        ICEBERG
    }

    /// What vended credentials reach, as folders in normal form.
    ///
    /// @param guardsVersions whether the first writable folder is a Lance table whose versions the catalog alone
    ///     publishes
    record Scope(List<String> writable, List<String> readable, boolean guardsVersions) {}

    interface Credentials {
        /// What the service's own logs call them. This is no secret.
        String id();

        Instant expires();

        Map<String, String> settings(Client client);
    }

    /// A client's HTTP request to the service.
    record Request(
            String method,
            URI uri,
            Map<String, List<String>> headers,
            @Nullable String body) {}

    /// A request of one of the few kinds that reading and writing a table takes.
    interface Signable {
        /// Each object that it touches, or the prefix that it lists. Never empty.
        List<String> locations();

        boolean writes();

        /// Signs it in the server's name. The caller has checked that it stays within what its sender may do.
        Request sign();
    }

    /// Opens a folder without contacting the service.
    ObjectStore open(Location folder);

    /// How a client finds the service. This holds no secret.
    default Map<String, String> describe(Client client) {
        return Map.of();
    }

    default boolean vends() {
        return false;
    }

    /// Refuses a folder to which credentials could not be confined.
    default void checkVendable(Location folder) {}

    /// @param user whom the service should log
    default Credentials vend(String user, Scope scope, Duration lifetime) {
        throw ErrorCode.UNSUPPORTED.error("This storage has no credentials to vend");
    }

    /// The settings that make an Iceberg client send its requests to a route for signing. Empty where none is signed.
    default Map<String, String> signingSettings(String route) {
        return Map.of();
    }

    /// Whether the request lacks a body that decides what it touches.
    default boolean lacksBody(Request request) {
        return false;
    }

    /// Such a request with its body, if that can be told from the files in a folder.
    default Optional<Request> restoreBody(Request request, ObjectStore folder) {
        return Optional.empty();
    }

    /// Empty if the request is for storage that this provider has not opened. One that is never signed is refused.
    default Optional<Signable> parse(Request request) {
        return Optional.empty();
    }
}
