package io.monodon.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Name;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/// A table of the catalog, in the driver. Tasks get its [#folder].
///
/// @param storage the server's storage options, with credentials if it vends them
record RemoteTable(Client connection, Name id, String location, Map<String, String> storage) {
    /// They tell callers apart in executors, which get no key.
    private static final Map<Client, String> ALIASES = new ConcurrentHashMap<>();

    /// @param version the newest
    record Description(RemoteTable table, long version, Map<String, String> properties) {}

    static Description describe(Client connection, Name id) {
        JsonNode reply = connection.post(Routes.lance("table", id, "describe"), Map.of());
        if (!reply.has("version")) {
            throw ErrorCode.INVALID_STATE.error("Table " + id + " is declared, but nothing has been written to it yet");
        }
        return new Description(
                new RemoteTable(connection, id, reply.path("location").asText(), texts(reply.path("storage_options"))),
                reply.path("version").asLong(),
                texts(reply.path("properties")));
    }

    static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    String route(String action) {
        return Routes.lance("table", id, action);
    }

    String adminRoute(String collection, String rest) {
        return Routes.admin(collection, toString(), rest);
    }

    /// Has the server check and audit the reading of rows, which a local folder would not.
    void checkReadable() {
        connection.post(route("count_rows"), Map.of());
    }

    Dataset open() {
        return folder().open(new ManagedLog(this));
    }

    TableFolder folder() {
        return new TableFolder(
                ALIASES.computeIfAbsent(connection, _ -> UUID.randomUUID().toString()),
                location,
                storage,
                Renewals.offer(List.of(connection, location), this::renewed));
    }

    private Map<String, String> renewed() {
        RemoteTable now = describe(connection, id).table();
        if (!now.location.equals(location)) {
            throw ErrorCode.TABLE_NOT_FOUND.error("The name " + this + " now belongs to another table");
        }
        return now.storage;
    }

    @Override
    public String toString() {
        return id.id();
    }
}
