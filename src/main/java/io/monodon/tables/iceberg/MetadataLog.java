package io.monodon.tables.iceberg;

import static org.apache.iceberg.TableProperties.GC_ENABLED;
import static org.apache.iceberg.TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED;
import static org.apache.iceberg.TableProperties.METADATA_PREVIOUS_VERSIONS_MAX;

import io.monodon.model.Entry;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

/// Which of a table's earlier metadata files stay. Each lists every snapshot, so all of them together would grow with
/// the square of the commits.
public final class MetadataLog {
    private static final int KEPT = 5;

    private MetadataLog() {}

    /// Whether a file is deleted once it has left the log. The property is not set to say so, since some clients would
    /// then try to delete the file too.
    public static boolean deletes(Entry entry, TableMetadata metadata) {
        return metadata.propertyAsBoolean(
                METADATA_DELETE_AFTER_COMMIT_ENABLED,
                entry.isMadeHere() && metadata.propertyAsBoolean(GC_ENABLED, true));
    }

    /// Limits a log that has become long, unless the table's properties say what to keep.
    static Document limited(Entry entry, Document document) {
        return document instanceof Document.OfTable(TableMetadata metadata)
                        && metadata.previousFiles().size() > KEPT
                        && !metadata.properties().containsKey(METADATA_PREVIOUS_VERSIONS_MAX)
                        && !metadata.properties().containsKey(METADATA_DELETE_AFTER_COMMIT_ENABLED)
                        && deletes(entry, metadata)
                ? new Document.OfTable(TableMetadata.buildFrom(metadata)
                        .setProperties(Map.of(METADATA_PREVIOUS_VERSIONS_MAX, Integer.toString(KEPT)))
                        .build())
                : document;
    }

    /// The files to delete once a commit has applied.
    static List<String> freed(Entry entry, TableMetadata before, TableMetadata after) {
        if (!deletes(entry, after)) {
            return List.of();
        }
        return before.previousFiles().stream()
                .filter(file -> !after.previousFiles().contains(file))
                .map(TableMetadata.MetadataLogEntry::file)
                .toList();
    }
}
