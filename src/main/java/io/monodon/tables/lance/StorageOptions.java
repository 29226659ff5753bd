package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Vending;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.S3Endpoint;
import io.monodon.storage.S3Store;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/// What a native Lance client is told so that it reaches a table's files.
@Singleton
public final class StorageOptions {
    private static final Logger LOG = Logger.getLogger(StorageOptions.class);

    private final Locations locations;
    private final Vending vending;

    StorageOptions(Locations locations, Vending vending) {

        this.locations = locations;
        this.vending = vending;
    }

    /// How to find the storage service. This holds no secret.
    public static Map<String, String> address(ObjectStore store) {
        var options = new TreeMap<String, String>();
        if (store instanceof S3Store s3) {
            S3Endpoint endpoint = s3.endpoint();
            options.put("aws_region", endpoint.region());
            options.put(
                    "aws_virtual_hosted_style_request",
                    Boolean.toString(!endpoint.pathStyle() && endpoint.url() == null));
            if (endpoint.url() != null) {
                options.put("aws_endpoint", endpoint.url());
                options.put("allow_http", Boolean.toString(endpoint.url().startsWith("http:")));
            }
        }
        return options;
    }

    /// The address, with credentials where they are vended. The client says nothing of its intent, so they are for all
    /// that the caller may do.
    public Map<String, String> withCredentials(Permit table) {
        var options = new TreeMap<>(address(locations.open(table)));
        vending.vend(table, true).map(Vending.Vended::session).ifPresent(session -> {
            options.put("aws_access_key_id", session.accessKeyId());
            options.put("aws_secret_access_key", session.secretAccessKey());
            options.put("aws_session_token", session.token());
            options.put("expires_at_millis", Long.toString(session.expires().toEpochMilli()));
        });
        return options;
    }

    /// As [#withCredentials(Permit)] for a table that has just been declared, which stands whatever happens now.
    public Map<String, String> afterDeclaring(Caller caller, Name name, ObjectStore store) {
        try {
            if (Vending.isOffered(store)) {
                return withCredentials(locations.admitAt(caller, Action.DESCRIBE, store.location()));
            }
        } catch (MonodonException e) {
            LOG.warnf("The reply for the new table %s has no credentials: %s", name, e.getMessage());
        }
        return address(store);
    }
}
