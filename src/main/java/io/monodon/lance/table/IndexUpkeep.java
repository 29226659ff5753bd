package io.monodon.lance.table;

import com.google.protobuf.ByteString;
import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.Uuid;
import io.monodon.lance.proto.TransactionProto.CreateIndex;
import io.monodon.lance.proto.TransactionProto.Rewrite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/// Keeps a manifest's index entries true through a commit, without understanding the indexes themselves.
public final class IndexUpkeep {
    public static final String INTERNAL_PREFIX = "__lance_";

    /// The kinds that hold row ids, each with the format version from which it holds addresses instead. Others may
    /// hold addresses too, which a moved row does not keep.
    private static final Map<String, Integer> BY_ADDRESS_FROM = Map.of(
            "BTreeIndexDetails", 1,
            "BitmapIndexDetails", 1,
            "LabelListIndexDetails", 2,
            "NGramIndexDetails", 1,
            "InvertedIndexDetails", 4,
            "VectorIndexDetails", 3);

    private final List<IndexSegment> segments;

    IndexUpkeep(List<IndexSegment> segments) {
        this.segments = new ArrayList<>(segments);
    }

    /// The ids of the fragments that a segment covers, some of which may have left the table.
    public static RoaringBitmap coverage(IndexSegment segment) {
        return segment.getCoverage().isEmpty()
                ? new RoaringBitmap()
                : Bitmaps.decode(segment.getCoverage().toByteArray(), "index " + segment.getName());
    }

    /// Whether an entry is Lance's own bookkeeping rather than a user's index.
    public static boolean isInternal(IndexSegment segment) {
        return segment.getName().startsWith(INTERNAL_PREFIX);
    }

    List<IndexSegment> segments() {
        return List.copyOf(segments);
    }

    void clear() {
        segments.clear();
    }

    void replace(CreateIndex change) {
        Set<Uuid> gone = Stream.concat(change.getRemovedList().stream(), change.getAddedList().stream())
                .map(IndexSegment::getUuid)
                .collect(Collectors.toSet());
        segments.removeIf(segment -> gone.contains(segment.getUuid()));
        segments.addAll(change.getAddedList());
    }

    /// Takes a fragment out of the indexes on fields whose values were rewritten in it.
    void uncover(long fragmentId, Set<Integer> fields) {
        segments.replaceAll(segment -> {
            if (Collections.disjoint(segment.getFieldIdsList(), fields)) {
                return segment;
            }
            RoaringBitmap covered = coverage(segment);
            covered.remove((int) fragmentId);
            return covering(segment, covered);
        });
    }

    /// Moves coverage from compacted fragments to their successors, where the index still finds those rows. An index
    /// that holds ids of dropped rows would give too few hits, so it leaves the successors to be scanned; its
    /// coverage keeps the old ids, by which readers know to mask what it returns.
    void follow(List<Fragment> old, List<Long> successors, boolean stableRowIds, List<Rewrite.RemappedIndex> remapped) {
        boolean sameIds = stableRowIds && old.stream().noneMatch(Fragment::hasDeletions);
        segments.replaceAll(segment -> {
            boolean findsRows = (sameIds && holdsRowIds(segment))
                    || remapped.stream().anyMatch(index -> index.getOldId().equals(segment.getUuid()));
            RoaringBitmap covered = coverage(segment);
            if (!findsRows || !old.stream().allMatch(fragment -> covered.contains((int) fragment.getId()))) {
                return segment;
            }
            old.forEach(fragment -> covered.remove((int) fragment.getId()));
            successors.forEach(id -> covered.add(id.intValue()));
            return covering(segment, covered);
        });
    }

    static boolean holdsRowIds(IndexSegment segment) {
        return segment.getFormatVersion() < BY_ADDRESS_FROM.getOrDefault(detailsType(segment), 0);
    }

    /// Whether it has row addresses where earlier versions of its kind have row ids.
    public static boolean holdsAddresses(IndexSegment segment) {
        return BY_ADDRESS_FROM.containsKey(detailsType(segment)) && !holdsRowIds(segment);
    }

    /// The name of its details' message without the package, such as `BTreeIndexDetails`. Early writers left it empty.
    public static String detailsType(IndexSegment segment) {
        String url = segment.getDetails().getTypeUrl();
        return url.substring(url.lastIndexOf('.') + 1);
    }

    void remapped(Rewrite.RemappedIndex index) {
        segments.replaceAll(segment -> segment.getUuid().equals(index.getOldId())
                ? segment.toBuilder()
                        .setUuid(index.getNewId())
                        .setDetails(index.getDetails())
                        .setFormatVersion(index.getFormatVersion())
                        .clearFiles()
                        .addAllFiles(index.getFilesList())
                        .clearBaseId()
                        .build()
                : segment);
    }

    /// The entries without those on dropped fields, and without emptied segments unless one alone defines its index.
    List<IndexSegment> remaining(List<StoredField> fields, Set<Long> fragmentIds) {
        if (segments.isEmpty()) {
            return List.of();
        }
        Set<Integer> fieldIds = fields.stream().map(StoredField::getId).collect(Collectors.toSet());
        segments.removeIf(segment -> !isInternal(segment) && !fieldIds.containsAll(segment.getFieldIdsList()));
        for (IndexSegment segment : List.copyOf(segments).reversed()) {
            boolean hasSibling = segments.stream()
                            .filter(other -> other.getName().equals(segment.getName()))
                            .count()
                    > 1;
            if (hasSibling
                    && coverage(segment).stream().noneMatch(id -> fragmentIds.contains(Integer.toUnsignedLong(id)))) {
                segments.remove(segment);
            }
        }
        return List.copyOf(segments);
    }

    public static IndexSegment covering(IndexSegment segment, RoaringBitmap fragments) {
        return segment.toBuilder()
                .setCoverage(ByteString.copyFrom(Bitmaps.encode(fragments)))
                .build();
    }
}
