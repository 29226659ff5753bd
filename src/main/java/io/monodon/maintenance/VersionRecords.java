package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.db.Derivations;
import io.monodon.db.TransactionNote;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.Versions;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;

/// The catalog's rows about single versions of a Lance table, which go when those versions have.
@Singleton
record VersionRecords(Derivations derivations) {
    void forgetExpired(Permit table, Dataset main) {
        List<Long> kept =
                main.versions().list().stream().map(Versions.Entry::version).toList();
        if (kept.isEmpty()) {
            return;
        }
        // The newest versions have no gaps, so their first stands for them all.
        int first = kept.size() - 1;
        while (first > 0 && kept.get(first - 1) == kept.get(first) - 1) {
            first--;
        }
        UUID id = table.entry().id();
        Long[] earlier = kept.subList(0, first).toArray(Long[]::new);
        derivations.expire(id, kept.get(first), earlier);
        TransactionNote.expire(id, kept.get(first), earlier);
    }
}
