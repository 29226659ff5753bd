package io.monodon.tables.iceberg;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Permit;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;

/// What storage holds beyond the metadata file that a restored catalog names. Each commit numbers its file after the
/// one before, and a commit that fails deletes its own, so the highest number is the newest.
///
/// @param candidates the newest file, or else several of which storage cannot tell which was committed last
record NewerMetadata(List<String> candidates) {
    private record File(String location, Instant modified) {}

    private record Read(String location, Document document) {
        long updated() {
            return document instanceof Document.OfTable(TableMetadata table) ? table.lastUpdatedMillis() : 0;
        }
    }

    static Optional<NewerMetadata> find(
            Permit permit, List<ObjectStore> owned, Instant restored, Function<String, Optional<Document>> read) {
        String head = requireNonNull(permit.entry().metadataLocation());
        Optional<Document> known = read.apply(head);
        Function<File, Optional<Read>> ours = file -> read.apply(file.location())
                .filter(document ->
                        known.map(Document::uuid).orElse(document.uuid()).equals(document.uuid()))
                .map(document -> new Read(file.location(), document))
                // A commit that is under way now. A copy into place changes only the file's own time.
                .filter(found -> file.modified().isBefore(restored) || found.updated() < restored.toEpochMilli());
        var newest = new ArrayList<Read>();
        for (List<File> sameNumber : after(head, owned).descendingMap().values()) {
            if (newest.isEmpty()) {
                sameNumber.forEach(file -> ours.apply(file).ifPresent(newest::add));
            } else if (sameNumber.size() > 1) {
                // The table was once set back to an older file, so its last commit may have a lower number.
                long updated = newest.getFirst().updated();
                sameNumber.stream()
                        .flatMap(file -> ours.apply(file).stream())
                        .filter(other -> other.updated() > updated)
                        .max(Comparator.comparingLong(Read::updated))
                        .ifPresent(newest::add);
            }
        }
        return newest.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new NewerMetadata(newest.stream().map(Read::location).toList()));
    }

    /// The metadata files with higher numbers, anywhere in the table's folders, since a commit may move their place.
    private static TreeMap<Integer, List<File>> after(String head, List<ObjectStore> owned) {
        var files = new TreeMap<Integer, List<File>>();
        for (ObjectStore store : owned) {
            for (ObjectInfo object : store.list("")) {
                if (object.path().contains(".metadata.json")
                        && MetadataFiles.nextNumber(object.path()) > MetadataFiles.nextNumber(head)) {
                    files.computeIfAbsent(MetadataFiles.nextNumber(object.path()), _ -> new ArrayList<>())
                            .add(new File(Folders.uri(store.location()) + "/" + object.path(), object.modified()));
                }
            }
        }
        return files;
    }
}
