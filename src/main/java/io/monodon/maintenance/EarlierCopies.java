package io.monodon.maintenance;

import io.monodon.base.Execution;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.StoredVersion;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.Runs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.roaringbitmap.RoaringBitmap;

/// Finds what erased rows were before an update, where the filter does not match that. It needs stable row ids.
final class EarlierCopies {
    private EarlierCopies() {}

    /// Their offsets, by each fragment's [#key].
    static Map<String, RoaringBitmap> find(RowTrace.Source table, Execution execution) {
        var copies = new HashMap<String, RoaringBitmap>();
        if (!(table.history().get().findFirst().orElseThrow() instanceof LanceVersion latest)
                || !latest.snapshot().manifest().stableRowIds()) {
            return copies;
        }
        var matched = new TreeSet<Long>();
        forEach(table, latest, (version, part) -> {
            RoaringBitmap erased = table.trace().of(version, part).erased();
            erased.forEach((int offset) -> matched.add(
                    version.snapshot().rowIds(version.fragment(part)).get(offset)));
        });
        // A row that matched once, and no longer does, is not erased.
        for (SourceVersion.Part part : latest.parts(List.of())) {
            Runs ids = latest.snapshot().rowIds(latest.fragment(part));
            RoaringBitmap.andNot(
                            latest.live(part, execution),
                            table.trace().of(latest, part).erased())
                    .forEach((int offset) -> matched.remove(ids.get(offset)));
        }
        forEach(table, latest, (version, part) -> {
            TableFragment fragment = version.fragment(part);
            RoaringBitmap known = table.trace().of(version, part).erased();
            for (int offset = 0; offset < fragment.physicalRows() && !matched.isEmpty(); offset++) {
                if (!known.contains(offset)
                        && matched.contains(version.snapshot().rowIds(fragment).get(offset))) {
                    copies.computeIfAbsent(key(version, part), _ -> new RoaringBitmap())
                            .add(offset);
                }
            }
        });
        return copies;
    }

    /// What a fragment is known by in a branch or a clone too, where the same row id can be another row's.
    static String key(StoredVersion version, SourceVersion.Part part) {
        return version instanceof LanceVersion lance
                ? lance.fragment(part).stored().getFiles(0).getPath()
                : "";
    }

    private static void forEach(
            RowTrace.Source table, LanceVersion latest, BiConsumer<LanceVersion, SourceVersion.Part> action) {
        var seen = new HashSet<Object>();
        table.history()
                .get()
                .map(LanceVersion.class::cast)
                .filter(version -> Objects.equals(
                        version.snapshot().files().branch(),
                        latest.snapshot().files().branch()))
                .forEach(version -> version.parts(List.of()).stream()
                        .filter(part -> seen.add(version.contentOf(part)))
                        .forEach(part -> action.accept(version, part)));
    }
}
