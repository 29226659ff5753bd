package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.db.PropertiesColumn;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// One change as the statements that decide it, and the Lance version that is pending once they have applied.
record Decision(
        TableChange change,
        UUID entryId,
        List<Reservation> claims,
        Sql statement,
        TableChange.@Nullable Manifest manifest) {
    /// Begins a statement by ending the parked entries whose folders it takes over. Their claims must be gone before
    /// the new ones are checked, which counting `freed` sees to.
    private static final String REPLACE = """
            WITH replaced AS (
              DELETE FROM parked WHERE entry_id = ANY (?::uuid[]) AND state <> 'PURGING' RETURNING entry_id AS id),
            freed AS (DELETE FROM location USING replaced WHERE entry_id = replaced.id RETURNING folder),
            returned AS (DELETE FROM loan USING replaced WHERE borrower = replaced.id),
            ended AS (DELETE FROM entry USING replaced WHERE entry.id = replaced.id),
            """;

    private static final String CLAIM = """
            repinned AS (UPDATE release_table SET entry_id = changed.id FROM changed, replaced WHERE entry_id = replaced.id),
            claimed AS (
              INSERT INTO location (folder, entry_id)
              SELECT unnest(?::text[]), id FROM changed WHERE (SELECT count(*) FROM freed) >= 0)
            """;
    private static final String CREATE = REPLACE + """
            changed AS (
              INSERT INTO entry (
                id, parent_id, name, kind, properties, location, adopted, version, metadata_location, snapshot_id,
                commit_id)
              VALUES (?, ?, ?, ?, ?::jsonb, ?, ?, ?, ?, ?, ?) RETURNING id, commit_id),
            owned AS (INSERT INTO privilege SELECT id, name, 'OWN' FROM changed, subject WHERE name = ?),
            """ + CLAIM;
    private static final String CREATE_ALONE = CREATE + "SELECT FROM changed";
    private static final String CREATE_WITH_VERSION = CREATE + """
            INSERT INTO pending_version (entry_id, commit_id, branch, version, joint, path, manifest)
            SELECT id, commit_id, '', ?, ?, ?, ? FROM changed""";
    private static final String STAGE = CREATE + """
            INSERT INTO parked (entry_id, state, full_name, ancestors, purge, caller)
            SELECT id, 'STAGED', ?, lineage(?), true, ? FROM changed""";
    private static final String SWAP = """
            UPDATE entry SET metadata_location = ?, snapshot_id = ?, commit_id = ?
            WHERE id = ? AND metadata_location = ? AND parent_id IS NOT NULL""";
    private static final String SWAP_AND_CLAIM =
            REPLACE + "changed AS (" + SWAP + " RETURNING id), " + CLAIM + "SELECT FROM changed";
    private static final String ADD_VERSION = """
            WITH head AS (
                SELECT id FROM entry WHERE id = ? AND version < ? AND parent_id IS NOT NULL AND stopped_by IS NULL
                FOR NO KEY UPDATE)
            INSERT INTO pending_version (entry_id, commit_id, branch, version, joint, path, manifest)
            SELECT id, ?, ?, ?, ?, ?, ? FROM head ON CONFLICT DO NOTHING""";

    /// `joint` says whether the commit has other changes.
    static Decision of(TableChange change, UUID commitId, boolean joint) {
        return switch (change) {
            case TableChange.Create create -> create(create, commitId, joint);
            case TableChange.IcebergPointer pointer -> swap(pointer, commitId);
            case TableChange.Deregister removal -> deregister(removal);
            case TableChange.LanceVersion version -> addVersion(version, commitId, joint);
        };
    }

    private static Decision create(TableChange.Create change, UUID commitId, boolean joint) {
        Permit permit = change.permit();
        permit.require(Action.CREATE);
        permit.checkFree(change.kind());
        PropertyRules.check(change.properties());
        boolean staged = change.kind() == Kind.ICEBERG_TABLE && change.metadataLocation() == null;
        Reservation home = change.claims().isEmpty() ? null : change.claims().getFirst();
        UUID id = home == null ? UUID.randomUUID() : home.id();
        var arguments = new ArrayList<@Nullable Object>();
        Collections.addAll(
                arguments,
                replaced(change.claims()),
                id,
                staged ? null : permit.parent().id(),
                permit.name().last(),
                change.kind().name(),
                PropertiesColumn.write(change.properties()),
                home == null ? null : home.store().location(),
                home != null && home.adopted(),
                change.version(),
                change.metadataLocation(),
                change.snapshotId(),
                commitId,
                permit.caller().name(),
                folders(change.claims()));
        if (staged) {
            Collections.addAll(
                    arguments,
                    permit.name().parts().toArray(String[]::new),
                    permit.parent().id(),
                    permit.caller().name());
            return new Decision(change, id, change.claims(), new Sql(STAGE, arguments), null);
        }
        TableChange.Manifest first = change.first();
        if (first != null) {
            Collections.addAll(arguments, first.version(), joint, first.path(), first.bytes());
        }
        return new Decision(
                change,
                id,
                change.claims(),
                new Sql(first == null ? CREATE_ALONE : CREATE_WITH_VERSION, arguments),
                first);
    }

    private static Decision swap(TableChange.IcebergPointer change, UUID commitId) {
        change.permit().require(Action.WRITE, Action.CREATE);
        Entry entry = change.permit().entry();
        Sql statement = change.claims().isEmpty()
                ? Sql.of(
                        SWAP,
                        change.metadataLocation(),
                        change.snapshotId(),
                        commitId,
                        entry.id(),
                        entry.metadataLocation())
                : Sql.of(
                        SWAP_AND_CLAIM,
                        replaced(change.claims()),
                        change.metadataLocation(),
                        change.snapshotId(),
                        commitId,
                        entry.id(),
                        entry.metadataLocation(),
                        folders(change.claims()));
        return new Decision(change, entry.id(), change.claims(), statement, null);
    }

    private static Decision addVersion(TableChange.LanceVersion change, UUID commitId, boolean joint) {
        change.permit().require(Action.WRITE, Action.CREATE);
        Entry entry = change.permit().entry(Kind.LANCE_TABLE);
        TableChange.Manifest manifest = change.manifest();
        Sql statement = Sql.of(
                ADD_VERSION,
                entry.id(),
                manifest.branch() == null ? manifest.version() : Long.MAX_VALUE,
                commitId,
                Objects.requireNonNullElse(manifest.branch(), ""),
                manifest.version(),
                joint,
                manifest.path(),
                manifest.bytes());
        return new Decision(change, entry.id(), List.of(), statement, manifest);
    }

    private static Decision deregister(TableChange.Deregister change) {
        Sql statement = Drops.deregistration(change.permit());
        return new Decision(change, change.permit().entry().id(), List.of(), statement, null);
    }

    static String[] folders(List<Reservation> claims) {
        return claims.stream().map(claim -> claim.store().location()).toArray(String[]::new);
    }

    private static UUID[] replaced(List<Reservation> claims) {
        return claims.stream()
                .map(Reservation::replaced)
                .filter(Objects::nonNull)
                .toArray(UUID[]::new);
    }
}
