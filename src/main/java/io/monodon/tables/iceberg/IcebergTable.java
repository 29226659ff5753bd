package io.monodon.tables.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.table.commit.Branches;
import io.monodon.model.Name;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/// An Iceberg table that is open for one piece of the server's own work.
public final class IcebergTable {
    private final Name name;
    private final IcebergRules rules;
    private final TableOperations operations;
    private final IcebergCommits commits;
    private final List<ObjectStore> folders;
    private final Table table;

    IcebergTable(
            Name name,
            IcebergRules rules,
            TableOperations operations,
            IcebergCommits commits,
            List<ObjectStore> folders) {

        if (operations.current().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw ErrorCode.UNSUPPORTED.error("Table " + name + " is encrypted, and the server has no keys");
        }
        this.name = name;
        this.rules = rules;
        this.operations = operations;
        this.commits = commits;
        this.folders = folders;
        table = new BaseTable(operations, name.toString(), _ -> {});
    }

    /// The table for Iceberg's library. Pass its updates to [#commit].
    public Table table() {
        return table;
    }

    /// Those of the caller for whom it was opened.
    public IcebergRules rules() {
        return rules;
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

    public FileIO io() {
        return operations.io();
    }

    /// Whether the table's properties allow its files to be deleted.
    public boolean collects() {
        return metadata().propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    }

    /// The head of a branch, or for null of main. Null for a main branch that nothing was written to.
    public @Nullable Snapshot head(@Nullable String branch) {
        Snapshot head = branch == null ? table.currentSnapshot() : table.snapshot(branch);
        if (head == null && branch != null) {
            throw Branches.notFound(branch);
        }
        return head;
    }

    /// What a copy of a row must hold: its columns, and its lineage where the table has that.
    public Schema storedColumns() {
        return TableUtil.supportsRowLineage(table)
                ? MetadataColumns.schemaWithRowLineage(table.schema())
                : table.schema();
    }

    /// Deletes new files that are certain not to be committed.
    public void discard(Collection<DataFile> files) {
        files.forEach(file -> io().deleteFile(file.location()));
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
