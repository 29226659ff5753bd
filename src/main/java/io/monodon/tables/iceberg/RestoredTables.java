package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import io.monodon.catalog.DeletionHold;
import io.monodon.db.EntryRecord;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/// The Iceberg tables and views that took commits after the backup from which the catalog was restored.
@Singleton
public record RestoredTables(
        Gatekeeper gatekeeper, DeletionHold hold, MetadataFiles files, Drafts drafts, IcebergCommits commits) {
    private static final int AT_ONCE = 8;

    /// @param newer its newest metadata file, or several of which an administrator must register one
    public record Behind(Name id, List<String> newer) {}

    public record Rolled(List<Behind> rolledForward, List<Behind> undecided) {}

    public List<Behind> list(Caller caller) {
        gatekeeper.administer(caller);
        List<UUID> all = hold.isOn() ? EntryRecord.icebergIds() : List.of();
        var behind = new ConcurrentLinkedQueue<Behind>();
        Workers.forEach(
                all.size(),
                AT_ONCE,
                i -> gatekeeper
                        .admit(Caller.SYSTEM, Action.DESCRIBE, all.get(i))
                        .flatMap(table -> files.newer(table).map(newer -> new Behind(table.name(), newer.candidates())))
                        .ifPresent(behind::add));
        return behind.stream()
                .sorted(Comparator.comparing(table -> table.id().id()))
                .toList();
    }

    /// Points each at its newest file. A second run passes over those that are done.
    public Rolled rollForward(Caller caller) {
        List<Behind> behind = list(caller);
        List<Behind> clear =
                behind.stream().filter(table -> table.newer().size() == 1).toList();
        for (Behind table : clear) {
            Permit permit = gatekeeper.admit(caller, Action.WRITE, table.id());
            // Another run may have come first, and commits may have followed it.
            if (files.newer(permit).map(NewerMetadata::candidates).equals(Optional.of(table.newer()))) {
                commits.commit(List.<Supplier<Draft>>of(() -> drafts.pointAt(
                        permit, permit.entry().kind(), table.newer().getFirst())));
            }
        }
        return new Rolled(
                clear, behind.stream().filter(table -> table.newer().size() > 1).toList());
    }

    /// Fails while lifting the hold would lose commits.
    public void checkNone(Caller caller) {
        List<Behind> behind = list(caller);
        if (!behind.isEmpty()) {
            throw ErrorCode.INVALID_STATE.error(
                    "%d Iceberg tables or views, such as %s, have commits that are newer than the backup. Roll them forward first, or say that those commits are to be discarded"
                            .formatted(behind.size(), behind.getFirst().id()));
        }
    }
}
