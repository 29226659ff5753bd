package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Vending;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.Location;
import io.monodon.storage.StorageProvider;
import io.monodon.storage.roots.StorageRoots;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/// What an Iceberg client is told so that it reaches a table's files without credentials of its own.
@Singleton
public record StorageAccess(Gatekeeper gatekeeper, Locations locations, Vending vending, StorageRoots roots) {
    public record Credential(String prefix, Map<String, String> config) {}

    /// What a client has asked for.
    ///
    /// @param tableRoute the table's own path, relative to the catalog's address
    public record Wanted(IcebergClient client, boolean credentials, boolean signing, String tableRoute) {}

    /// Adds credentials, or else the settings for signing, to a [LoadReply]'s JSON.
    public byte[] addTo(byte[] reply, Caller caller, Wanted wanted) {
        LoadReply.Outline outline = LoadReply.outline(reply);
        if (Location.Scheme.of(outline.location()) == Location.Scheme.FILE) {
            return reply;
        }
        Permit permit = locations.admitAt(caller, Action.DESCRIBE, outline.location());
        List<Credential> credentials = wanted.credentials() ? credentials(permit, outline.location()) : List.of();
        var config = new TreeMap<String, String>();
        if (!credentials.isEmpty()) {
            config.putAll(credentials.getFirst().config());
            // A staged table has no name yet, and any other may lose its own while a job runs.
            config.put(
                    "client.refresh-credentials-endpoint",
                    wanted.tableRoute() + "/credentials?location=" + RESTUtil.encodeString(outline.location()));
        } else if (wanted.client() == IcebergClient.DUCKDB) {
            // DuckDB would make a secret without keys from the address, and prefer it to the user's own.
            return outline.withoutSettings();
        } else if (wanted.signing()) {
            if (wanted.client() == IcebergClient.PYICEBERG && outline.hasProperty("uri")) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The table has a property 'uri', to which PyIceberg's signer would send your key. Remove or rename it");
            }
            config.putAll(roots.open(Location.normalize(outline.location()))
                    .provider()
                    .signingSettings(wanted.tableRoute() + "/sign"));
        }
        return config.isEmpty() ? reply : outline.with(config, credentials);
    }

    /// Fresh credentials for the table at `location` if that is given, and otherwise for the one with the name.
    public List<Credential> refresh(Caller caller, Name name, @Nullable String location) {
        Permit permit = location == null
                ? gatekeeper.admit(caller, Action.READ, name)
                : locations.admitAt(caller, Action.READ, location);
        if (permit.find()
                .filter(entry -> entry.kind() == Kind.ICEBERG_TABLE || LanceStandIns.isOne(entry))
                .isEmpty()) {
            throw Kind.ICEBERG_TABLE.missing(name);
        }
        return credentials(permit, location);
    }

    private List<Credential> credentials(Permit permit, @Nullable String location) {
        return vending.vend(permit, false).stream()
                .map(vended -> new Credential(
                        prefix(vended.folders(), location), vended.session().settings(StorageProvider.Client.ICEBERG)))
                .toList();
    }

    /// Clients pick a credential by the start of a path, so the prefix spells its scheme as the client's `location`
    /// does.
    private static String prefix(List<String> folders, @Nullable String location) {
        String first = folders.getFirst();
        if (folders.size() > 1) {
            // Java's client refreshes only a lone credential, and one session covers all the folders.
            return Location.Scheme.of(first).id();
        }
        return location == null
                ? first
                : location.substring(0, location.indexOf(':')) + first.substring(first.indexOf(':'));
    }
}
