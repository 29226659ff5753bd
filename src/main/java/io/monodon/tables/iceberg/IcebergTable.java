package io.monodon.tables.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;

/// An Iceberg table that is open for one piece of the server's own work.
public final class IcebergTable {
    private final Name name;
    private final CatalogOperations operations;
    private final IcebergCommits commits;
    private final List<ObjectStore> folders;
    private final Table table;

    IcebergTable(Name name, CatalogOperations operations, IcebergCommits commits, List<ObjectStore> folders) {
        if (operations.current().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw ErrorCode.UNSUPPORTED.error("Table " + name + " is encrypted, and the server has no keys");
        }
        this.name = name;
        this.operations = operations;
        this.commits = commits;
        this.folders = folders;
        table = new BaseTable(operations, name.toString(), _ -> {});
    }

    /// The table for Iceberg's library. Pass its updates to [#commit].
    public Table table() {
        return table;
    }

    /// The metadata as it was last read.
    public TableMetadata metadata() {
        return operations.current();
    }

    public List<ObjectStore> folders() {
        return folders;
    }

    public List<String> folderLocations() {
        return folders.stream().map(ObjectStore::location).toList();
    }

    /// Whether a location that the metadata names lies in the table's folders.
    public boolean holds(String location) {
        return Location.anyHolds(folderLocations(), location);
    }

    /// The file at a location, if it is in the table's folders and exists. Its path is its location in normal form.
    public Optional<ObjectInfo> stat(String location) {
        String file;
        try {
            file = Location.normalize(location);
        } catch (MonodonException _) {
            return Optional.empty();
        }
        return Folders.holder(folders, file)
                .flatMap(store -> store.stat(Folders.pathIn(store, file)))
                .map(info -> new ObjectInfo(file, info.size(), info.modified(), info.tag()));
    }

    /// Commits in its turn among this server's commits to the table, so that steady writers cannot starve it. Fails
    /// with `CONFLICT` when another commit has changed what it relied on.
    public void commit(PendingUpdate<?> update) {
        try {
            commits.inTurn(List.of(name), () -> {
                update.commit();
                return update;
            });
        } catch (CommitFailedException | ValidationException e) {
            throw ErrorCode.CONFLICT.error(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
    }
}
