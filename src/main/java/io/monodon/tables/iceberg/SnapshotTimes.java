package io.monodon.tables.iceberg;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.util.JsonUtil;

/// Clients date their snapshots by their own clocks, while time travel needs a table's history in order. So a snapshot
/// that is dated in the future, or before the one that it replaces on main, gets the server's time.
final class SnapshotTimes {
    private SnapshotTimes() {}

    static List<MetadataUpdate> corrected(List<MetadataUpdate> updates, List<HistoryEntry> log) {
        long earliest = log.isEmpty() ? Long.MIN_VALUE : log.getLast().timestampMillis();
        long now = System.currentTimeMillis();
        var onMain = new HashSet<Long>();
        for (MetadataUpdate update : updates) {
            if (update instanceof MetadataUpdate.SetSnapshotRef ref
                    && ref.name().equals(SnapshotRef.MAIN_BRANCH)) {
                onMain.add(ref.snapshotId());
            }
        }
        var corrected = new ArrayList<MetadataUpdate>();
        for (MetadataUpdate update : updates) {
            if (update instanceof MetadataUpdate.AddSnapshot added) {
                long dated = added.snapshot().timestampMillis();
                boolean logged = onMain.contains(added.snapshot().snapshotId());
                long time = dated > now || (logged && dated < earliest) ? Math.max(now, earliest) : dated;
                earliest = logged ? time : earliest;
                corrected.add(time == dated ? update : new MetadataUpdate.AddSnapshot(at(added.snapshot(), time)));
            } else {
                corrected.add(update);
            }
        }
        return corrected;
    }

    private static Snapshot at(Snapshot snapshot, long millis) {
        ObjectNode json = JsonUtil.parse(SnapshotParser.toJson(snapshot), ObjectNode.class::cast);
        return SnapshotParser.fromJson(json.put("timestamp-ms", millis).toString());
    }
}
