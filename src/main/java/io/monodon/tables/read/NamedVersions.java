package io.monodon.tables.read;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.ReleaseRecord;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Pin;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/// Opens the versions of one table by their [VersionName]s.
final class NamedVersions {
    /// @param name its number, and for Lance its branch
    /// @param snapshot null for version 0 of a table that has later ones
    /// @param committed tells it from a version with its number on a Lance branch that was made again
    record Opened(VersionName name, @Nullable TableSnapshot snapshot, Instant committed) {}

    private final TableReads reads;
    private final Permit permit;
    private final Supplier<Dataset> lance;
    private final @Nullable IcebergTable iceberg;

    NamedVersions(TableReads reads, LanceTables lance, IcebergTables iceberg, Permit permit) {
        permit.require(Action.READ);
        this.reads = reads;
        this.permit = permit;
        this.lance = () -> lance.open(permit, null).dataset();
        this.iceberg = permit.find(Kind.ICEBERG_TABLE).isPresent() ? iceberg.open(permit) : null;
    }

    /// Opens the version that changes are counted from.
    Opened from(VersionName given) {
        VersionName name = spelledOut(given);
        if (Objects.equals(name.version(), 0L)) {
            return new Opened(name, null, Instant.EPOCH);
        }
        try {
            return open(name);
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.VERSION_NOT_FOUND);
            throw name.version() == null
                    ? e
                    : ErrorCode.VERSION_NOT_FOUND.error(
                            "Version %s of %s has expired or never existed, so the changes since are unknown. Start again from 0, and hold your position with a consumer"
                                    .formatted(name.label(), permit.name()),
                            e);
        }
    }

    /// @param given null for the newest of the branch on which `from` is a number, or else of main
    Opened to(@Nullable VersionName given, VersionName from) {
        if (given != null) {
            return open(spelledOut(given));
        }
        VersionName start = spelledOut(from);
        return open(VersionName.at(start.version() == null ? null : start.branch(), null));
    }

    /// Finds out what kind of name it is.
    private VersionName spelledOut(VersionName given) {
        if (given.release() != null) {
            return VersionName.at(
                    null,
                    ReleaseRecord.on(permit.entry().id()).stream()
                            .filter(pin -> pin.release().equals(given.release()))
                            .findFirst()
                            .orElseThrow(() -> ErrorCode.VERSION_NOT_FOUND.error(
                                    permit.name() + " is in no release '" + given.release() + "'"))
                            .version());
        }
        String name = given.name();
        if (name == null || name.equals("main")) {
            return name == null ? given : VersionName.MAIN;
        }
        int at = name.lastIndexOf('@');
        Long version = iceberg == null && at > 0
                ? VersionName.number(name.substring(at + 1)).orElse(null)
                : null;
        if (version != null) {
            return VersionName.at(name.substring(0, at), version);
        }
        boolean isTag = iceberg == null && lance.get().tags().list().containsKey(name);
        boolean isBranch = iceberg == null
                ? lance.get().branches().list().containsKey(name)
                : iceberg.metadata().ref(name) != null;
        if (isTag && isBranch) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'" + name + "' is both a tag and a branch; give an object with either tag or branch");
        }
        if (!isTag && !isBranch) {
            throw ErrorCode.VERSION_NOT_FOUND.error(permit.name() + " has no tag or branch '" + name + "'");
        }
        return isTag ? new VersionName(null, null, null, name, null) : VersionName.at(name, null);
    }

    private Opened open(VersionName name) {
        if (iceberg == null) {
            LanceSnapshot opened = reads.openLance(permit, name.branch(), Pin.of(name.version(), name.tag()));
            return new Opened(VersionName.at(opened.branch(), opened.version()), opened, opened.committedAt());
        }
        if (name.branch() != null && name.version() != null) {
            throw ErrorCode.INVALID_INPUT.error("A snapshot of an Iceberg table is named without a branch");
        }
        // A snapshot that is named by its id has the columns that it had, so it reads the same as `to` and as `from`.
        Snapshot head = name.version() == null && name.tag() == null ? iceberg.head(name.branch()) : null;
        Long id = head != null ? Long.valueOf(head.snapshotId()) : name.version();
        boolean empty = Objects.equals(id, 0L) && iceberg.head(null) == null;
        IcebergSnapshot opened = reads.openIceberg(permit, Pin.of(empty ? null : id, name.tag()));
        return new Opened(VersionName.at(null, opened.version()), opened, Instant.EPOCH);
    }
}
