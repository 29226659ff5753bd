package io.monodon.lance.table;

import com.google.protobuf.ByteString;
import io.monodon.lance.proto.TableProto.VersionRuns;
import io.monodon.lance.table.rowids.IdForms;
import io.monodon.lance.table.rowids.RunCodec;
import io.monodon.lance.table.rowids.Runs;
import java.util.stream.IntStream;
/// What a manifest says of the version that made, or last changed, each row of a fragment.
///
/// Lance 13 reads these nowhere else, yet each commit that a fragment's rows came from would take some bytes of every
/// later manifest. So once a table has many, the exact runs go into a [LineageFile], and the manifest keeps a few that
/// give each row its own version or a later one. To Lance an old row may then look new, but a new row never looks old.
///
/// Lance may refuse fields that it does not know, so the mark of such a list is only that one run is cut in two.
///
/// @param marked whether to look for a lineage file; another writer may cut a run by chance

public record RowVersions(Runs runs, boolean marked) {
    /// What all of a table's fragments together may keep in the manifest.
    private static final long EXACT_BYTES = 2 << 10;

    private static final int RUN_BYTES = 14;

    /// A run stays exact in the manifest if it has over this share of its fragment's rows.
    private static final int LONG_RUN_ONE_IN = 4;

    /// Rows from before versions were recorded count as made by version 1.
    static RowVersions parse(ByteString bytes, long rowCount) {
        if (bytes.isEmpty()) {
            return new RowVersions(Runs.ofVersions().add(1, rowCount).build(), false);
        }
        VersionRuns stored = RunCodec.parseVersions(bytes);
        Runs runs = RunCodec.decodeVersions(stored);
        return new RowVersions(runs, stored.getRunsCount() > runs.runCount());
    }

    /// How many more runs a table's manifest can take.
    static long room(Manifest table) {
        return (EXACT_BYTES
                        - table.fragments().stream()
                                .mapToLong(TableFragment::versionBytes)
                                .sum())
                / RUN_BYTES;
    }

    /// The long runs as they are, and the stretches between them at their latest version.
    static Runs upperBounds(Runs versions) {
        Runs.Builder bounds = Runs.ofVersions();
        long latest = 0;
        for (int run = 0; run < versions.runCount(); run++) {
            if (versions.length(run) > versions.rowCount() / LONG_RUN_ONE_IN) {
                bounds.add(latest, versions.start(run) - bounds.rowCount())
                        .add(versions.first(run), versions.length(run));
                latest = 0;
            } else {
                latest = Math.max(latest, versions.first(run));
            }
        }
        return bounds.add(latest, versions.rowCount() - bounds.rowCount()).build();
    }

    /// Runs of one row each are exact, and stay unmarked.
    ByteString encode() {
        VersionRuns.Builder stored = RunCodec.encodeVersions(runs).toBuilder();
        IntStream.range(0, marked ? runs.runCount() : 0)
                .filter(run -> runs.length(run) > 1)
                .findFirst()
                .ifPresent(run -> {
                    stored.getRunsBuilder(run).setRows(IdForms.range(runs.start(run) + 1L, runs.length(run) - 1L));
                    stored.addRunsBuilder(run)
                            .setRows(IdForms.range(runs.start(run), 1))
                            .setVersion(runs.first(run));
                });
        return stored.build().toByteString();
    }

    /// Gives `version` to those of a fragment's last rows that have none yet.
    static ByteString stampRest(ByteString known, long rowCount, long version) {
        RowVersions first = parse(known, 0);
        Runs all = first.runs.toBuilder()
                .add(version, rowCount - first.runs.rowCount())
                .build();
        return new RowVersions(all, first.marked).encode();
    }
}
