package io.monodon.tables.lance;

import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.List;

/// Tells the commits that a quota can refuse from those that delete, compact or only change metadata.
final class Growth {
    private Growth() {}

    static boolean adds(Snapshot base, Transaction change) {
        return switch (change.getOperationCase()) {
            case APPEND -> change.getAppend().getFragmentsCount() > 0;
            case OVERWRITE -> change.getOverwrite().getFragmentsCount() > 0;
            case UPDATE ->
                change.getUpdate().getAddedCount() > 0
                        || hasNewFiles(base, change.getUpdate().getChangedList());
            case MERGE -> hasNewFiles(base, change.getMerge().getFragmentsList());
            case REPLACE_DATA -> true;
            // An index that exists must keep up with compaction and erasure.
            case CREATE_INDEX ->
                change.getCreateIndex().getAddedList().stream()
                        .filter(added -> !IndexUpkeep.isInternal(added))
                        .anyMatch(added -> base.manifest().indexes().stream()
                                .noneMatch(known -> known.getName().equals(added.getName())));
            default -> false;
        };
    }

    private static boolean hasNewFiles(Snapshot base, List<Fragment> fragments) {
        return fragments.stream().anyMatch(fragment -> {
            TableFragment known = base.manifest().findFragment(fragment.getId());
            return known == null || !paths(known.stored()).containsAll(paths(fragment));
        });
    }

    private static List<String> paths(Fragment fragment) {
        return fragment.getFilesList().stream().map(DataFile::getPath).toList();
    }
}
