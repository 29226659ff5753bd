package io.monodon.lance.table;

import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.proto.TableProto.Clustering;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// What other programs note on fragments and index segments. It stays with each, and their successors have none.
final class ObjectMetadata {
    private ObjectMetadata() {}

    static boolean isUsedBy(StoredManifest.Builder manifest, List<IndexSegment> indexes) {
        return manifest.getMaxClusteringId() != 0
                || manifest.getFragmentsList().stream().anyMatch(fragment -> fragment.getMetadataCount() > 0)
                || indexes.stream().anyMatch(index -> index.getMetadataCount() > 0);
    }

    /// Removes the clusterings that have lost a column, and all mention of them. Returns the index entries without.
    static List<IndexSegment> dropBrokenClusterings(StoredManifest.Builder manifest, List<IndexSegment> indexes) {
        if (manifest.getClusteringsCount() == 0) {
            return indexes;
        }
        Set<Integer> fields =
                manifest.getFieldsList().stream().map(StoredField::getId).collect(Collectors.toSet());
        List<Clustering> whole = manifest.getClusteringsList().stream()
                .filter(clustering -> fields.containsAll(clustering.getFieldIdsList()))
                .toList();
        Set<Integer> ids = whole.stream().map(Clustering::getId).collect(Collectors.toSet());
        manifest.clearClusterings().addAllClusterings(whole);
        manifest.getFragmentsBuilderList().stream()
                .filter(fragment -> !ids.contains(fragment.getClusteringId()))
                .forEach(fragment -> fragment.clearClusteringId());
        return indexes.stream()
                .map(index -> ids.contains(index.getClusteringId())
                        ? index
                        : index.toBuilder().clearClusteringId().build())
                .toList();
    }
}
