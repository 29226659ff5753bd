package io.monodon.cli;

import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import java.util.Map;
import java.util.Optional;

/// A running server, through its Iceberg and generic-table routes.
record MigrationTarget(Client server) {
    void checkReachable() {
        if (server.find("/iceberg/v1/config").isEmpty()) {
            throw ErrorCode.UNAVAILABLE.error("There is no Monodon server at " + server.url());
        }
    }

    boolean hasNamespace(Name name) {
        return server.find("/iceberg/v1/namespaces/" + Routes.levels(name)).isPresent();
    }

    void createNamespace(Name name, Map<String, String> properties) {
        server.post("/iceberg/v1/namespaces", Map.of("namespace", name.parts(), "properties", properties));
    }

    Optional<String> locationOf(Kind kind, Name name) {
        String collection =
                kind == Kind.LANCE_TABLE ? "generic-tables" : kind == Kind.ICEBERG_VIEW ? "views" : "tables";
        return server.find(beside(kind, name) + collection + "/" + Routes.escape(name.last()))
                .map(reply -> reply.at(kind == Kind.LANCE_TABLE ? "/table/base-location" : "/metadata-location")
                        .asText());
    }

    void register(Kind kind, Name name, String location) {
        if (kind == Kind.LANCE_TABLE) {
            server.post(
                    beside(kind, name) + "generic-tables",
                    Map.of("name", name.last(), "format", "lance", "base-location", location));
        } else {
            server.post(
                    beside(kind, name) + (kind == Kind.ICEBERG_VIEW ? "register-view" : "register"),
                    Map.of("name", name.last(), "metadata-location", location));
        }
    }

    /// Where the routes for this kind begin, in the name's namespace.
    private static String beside(Kind kind, Name name) {
        return (kind == Kind.LANCE_TABLE ? "/iceberg/polaris" : "/iceberg") + "/v1/namespaces/"
                + Routes.levels(name.parent()) + "/";
    }
}
