package io.monodon.catalog;

import io.monodon.db.Sql;
import java.util.List;
import java.util.UUID;

/// What the catalog records of where a new table came from, in the transaction that creates it.
public interface Provenance {
    Provenance NONE = (_, _) -> List.of();

    /// @param version its first Lance version or Iceberg snapshot
    List<Sql> of(UUID table, long version);
}
