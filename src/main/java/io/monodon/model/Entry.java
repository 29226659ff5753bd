package io.monodon.model;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A namespace, table or view, as it was when it was read.
///
/// @param location its folder, in normal form; null for namespaces and generic tables
/// @param adopted whether the folder may hold files that are not this entry's, as after registering a table
/// @param version the latest settled version of a Lance table's main branch; 0 while it is only declared
/// @param metadataLocation the current metadata file of an Iceberg table or view
/// @param hasPending whether a Lance table has versions that are decided, but may not be in storage yet
/// @param isProtected whether it cannot be dropped
public record Entry(
        UUID id,
        Kind kind,
        Map<String, String> properties,
        @Nullable String location,
        boolean adopted,
        long version,
        @Nullable String metadataLocation,
        boolean hasPending,
        boolean isProtected) {
    /// The property by which a namespace picks a storage root for everything below it.
    public static final String STORAGE_ROOT = "storage-root";

    /// Marks the entry of an Iceberg table that was created here, by a release whose default is to expire snapshots.
    public static final String CREATED_WITH_EXPIRY = "monodon.created-with-expiry";

    public boolean isCreatedWithExpiry() {
        return kind == Kind.ICEBERG_TABLE && properties.containsKey(CREATED_WITH_EXPIRY);
    }

    /// Whether it is known to have been created here, and not registered.
    public boolean isMadeHere() {
        return !adopted || isCreatedWithExpiry();
    }
}
