package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Vending;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StorageProvider;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/// What a native Lance client is told so that it reaches a table's files.
@Singleton
public record StorageOptions(Locations locations, Vending vending) {
    private static final Logger LOG = Logger.getLogger(StorageOptions.class);

    /// How to find the storage service. This holds no secret.
    public static Map<String, String> address(ObjectStore store) {
        return store.provider().describe(StorageProvider.Client.LANCE);
    }

    /// The address, with credentials where they are vended. The client says nothing of its intent, so they are for all
    /// that the caller may do.
    public Map<String, String> withCredentials(Permit table) {
        var options = new TreeMap<>(address(locations.open(table)));
        vending.vend(table, true)
                .ifPresent(vended -> options.putAll(vended.session().settings(StorageProvider.Client.LANCE)));
        return options;
    }

    /// As [#withCredentials(Permit)] for a table that has just been declared, which stands whatever happens now.
    public Map<String, String> afterDeclaring(Caller caller, Name name, ObjectStore store) {
        try {
            if (store.provider().vends()) {
                return withCredentials(locations.admitAt(caller, Action.DESCRIBE, store.location()));
            }
        } catch (MonodonException e) {
            LOG.warnf("The reply for the new table %s has no credentials: %s", name, e.getMessage());
        }
        return address(store);
    }
}
