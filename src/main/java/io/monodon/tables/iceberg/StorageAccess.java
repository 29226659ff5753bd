package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Vending;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.StsRole;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/// What an Iceberg client is told so that it reaches a table's files without credentials of its own.
@Singleton
public final class StorageAccess {
    private final Gatekeeper gatekeeper;
    private final Locations locations;
    private final Vending vending;

    StorageAccess(Gatekeeper gatekeeper, Locations locations, Vending vending) {
        this.gatekeeper = gatekeeper;
        this.locations = locations;
        this.vending = vending;
    }

    public record Credential(String prefix, Map<String, String> config) {}

    /// What a client has asked for.
    ///
    /// @param tableRoute the table's own path, relative to the catalog's address
    public record Wanted(boolean credentials, boolean signing, String tableRoute) {}

    /// Adds credentials, or else the settings for signing, to a [LoadReply]'s JSON.
    public byte[] addTo(byte[] reply, Caller caller, Wanted wanted) {
        LoadReply.Outline outline = LoadReply.outline(reply);
        if (!outline.location().startsWith("s3")) {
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
        } else if (wanted.signing()) {
            config.put("s3.remote-signing-enabled", "true");
            config.put("s3.signer", "S3V4RestSigner");
            config.put("s3.signer.endpoint", wanted.tableRoute() + "/sign");
            config.put("signer.endpoint", wanted.tableRoute() + "/sign");
        } else {
            return reply;
        }
        return outline.with(config, credentials);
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
        return credentials(permit, Objects.requireNonNullElse(location, "s3:"));
    }

    /// Clients pick a credential by the start of a path, so the prefixes keep the scheme of `location`.
    private List<Credential> credentials(Permit permit, String location) {
        String scheme = location.substring(0, location.indexOf(':') + 1);
        return vending.vend(permit, false).stream()
                .map(vended -> new Credential(
                        // Java's client refreshes only a lone credential, and one session covers all the folders.
                        vended.folders().size() == 1
                                ? vended.folders().getFirst().replaceFirst("s3:", scheme)
                                : "s3",
                        settings(vended.session())))
                .toList();
    }

    private static Map<String, String> settings(StsRole.Session session) {
        return Map.of(
                "s3.access-key-id", session.accessKeyId(),
                "s3.secret-access-key", session.secretAccessKey(),
                "s3.session-token", session.token(),
                "s3.session-token-expires-at-ms",
                        Long.toString(session.expires().toEpochMilli()));
    }
}
