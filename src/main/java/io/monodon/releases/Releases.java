package io.monodon.releases;

import static java.util.Objects.requireNonNull;

import io.monodon.access.AuditLog;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Outcome;
import io.monodon.db.Records;
import io.monodon.db.ReleaseRecord;
import io.monodon.db.ReleaseSearch;
import io.monodon.db.Tree;
import io.monodon.lance.table.RefNames;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Makes, lists and deletes releases. The cut is recorded first and the tags follow, so that a making which is cut
/// short can be finished by asking again.
@Singleton
public record Releases(Gatekeeper gatekeeper, Tree tree, ReleaseSearch search, TableTags tags) {
    private static final int MOST_CUTS = 10;
    private static final int MOST_TABLES = 1000;
    private static final int LONGEST_NOTE = 1000;

    /// @param version null for the one that is current at the cut
    public record Wanted(Name id, @Nullable Long version) {}

    public Release create(Caller caller, String name, String note, List<Wanted> wanted) {
        var _ = RefNames.tag(name);
        if (wanted.isEmpty()
                || wanted.size() > MOST_TABLES
                || wanted.stream().map(Wanted::id).distinct().count() < wanted.size()
                || note.length() > LONGEST_NOTE) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A release has 1 to %d tables, each named once, and a note of at most %d characters"
                            .formatted(MOST_TABLES, LONGEST_NOTE));
        }
        var versions = new HashMap<UUID, @Nullable Long>();
        List<Permit> tables = wanted.stream()
                .map(table -> {
                    Permit permit = gatekeeper.admit(caller, Action.WRITE, table.id());
                    versions.put(permit.entry().id(), table.version());
                    return permit;
                })
                .toList();
        Optional<ReleaseRecord> earlier = Records.find(ReleaseRecord.class, name);
        if (earlier.isEmpty()) {
            record(caller, name, note, cut(name, tables, versions));
        } else if (earlier.get().complete || !earlier.get().pins.keySet().equals(versions.keySet())) {
            throw exists(name);
        }
        addTags(caller, name, tables);
        return describe(caller, name);
    }

    private static void record(Caller caller, String name, String note, Map<UUID, Long> pins) {
        AuditLog.apply(
                caller,
                "create_release",
                null,
                name,
                () -> pins(name).isEmpty()
                        ? ErrorCode.TABLE_NOT_FOUND.error("One of the tables has been dropped")
                        : exists(name),
                () -> {
                    var release = new ReleaseRecord();
                    release.name = name;
                    release.note = note;
                    release.caller = caller.name();
                    release.pins = pins;
                    release.persist();
                });
    }

    private static Map<UUID, Long> pins(String name) {
        return Records.find(ReleaseRecord.class, name)
                .map(release -> release.pins)
                .orElse(Map.of());
    }

    private Map<UUID, Long> cut(String name, List<Permit> tables, Map<UUID, @Nullable Long> versions) {
        for (Permit table : tables) {
            tags.catchUp(table);
            if (tags.find(table, name).isPresent()) {
                throw taken(table, name);
            }
        }
        for (int attempt = 1; ; attempt++) {
            try {
                return pinsNow(tables, versions);
            } catch (MonodonException e) {
                // A busy Iceberg table soon deletes the metadata file of that moment.
                if (e.code() != ErrorCode.FILE_NOT_FOUND || attempt == MOST_CUTS) {
                    throw e;
                }
            }
        }
    }

    private Map<UUID, Long> pinsNow(List<Permit> tables, Map<UUID, @Nullable Long> versions) {
        Map<UUID, Tree.Head> heads = tree.heads(versions.keySet());
        var pins = new HashMap<UUID, Long>();
        for (Permit table : tables) {
            UUID id = table.entry().id();
            pins.put(
                    id,
                    Objects.requireNonNullElseGet(
                            versions.get(id), () -> tags.versionAt(table, requireNonNull(heads.get(id)))));
        }
        return pins;
    }

    private void addTags(Caller caller, String name, List<Permit> tables) {
        Map<UUID, Long> pins = pins(name);
        if (pins.isEmpty()) {
            throw ErrorCode.CONFLICT.error("The release '" + name + "' was deleted meanwhile");
        }
        try {
            for (Permit admitted : tables) {
                // Admitting anew publishes a version that was pending at the cut.
                Permit table = gatekeeper.renew(admitted);
                long version = requireNonNull(pins.get(admitted.entry().id()));
                addTag(table, name, version);
            }
        } catch (MonodonException e) {
            if (e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.COMMIT_UNKNOWN) {
                delete(caller, name);
            }
            throw e;
        }
        if (Records.write(() -> Records.expectRows(ReleaseRecord.update("complete = true where name = ?1", name)))
                != Outcome.APPLIED) {
            throw ErrorCode.CONFLICT.error(
                    "The release '" + name + "' was deleted meanwhile, or the database did not answer");
        }
    }

    /// The same request, sent again while the first still runs, may add the tag at any moment. That is no failure.
    private void addTag(Permit table, String name, long version) {
        Optional<Long> found = tags.find(table, name);
        if (found.isEmpty()) {
            try {
                tags.create(table, name, version);
                return;
            } catch (RuntimeException e) {
                found = tags.find(gatekeeper.renew(table), name);
                if (found.isEmpty()) {
                    throw e;
                }
            }
        }
        if (found.get() != version) {
            throw taken(table, name);
        }
    }

    public Release describe(Caller caller, String name) {
        gatekeeper.verify(caller);
        return search.find(caller, name, null, "", 1).stream()
                .map(row -> withTables(caller, row))
                .findFirst()
                .orElseThrow(() -> missing(name));
    }

    /// @param table null for the releases of all tables
    public List<Release> list(Caller caller, @Nullable Name table, String after, int limit) {
        gatekeeper.verify(caller);
        UUID id = table == null
                ? null
                : gatekeeper
                        .underRules()
                        .admit(caller, Action.DESCRIBE, table)
                        .entry()
                        .id();
        return search.find(caller, null, id, after, limit).stream()
                .map(row -> withTables(caller, row))
                .toList();
    }

    /// Deletes a release with its tags, which takes the right to write each of its tables.
    public void delete(Caller caller, String name) {
        var _ = describe(caller, name);
        Map<UUID, Long> pins = pins(name);
        List<Permit> tables = pins.keySet().stream()
                .flatMap(id -> gatekeeper.admit(caller, Action.WRITE, id).stream())
                .toList();
        AuditLog.apply(
                caller,
                "delete_release",
                null,
                name,
                () -> missing(name),
                () -> Records.expectRows(ReleaseRecord.delete("name", name)));
        for (Permit table : tables) {
            if (tags.find(table, name)
                    .equals(Optional.ofNullable(pins.get(table.entry().id())))) {
                tags.delete(table, name);
            }
        }
    }

    /// With the tables that the caller may describe.
    private Release withTables(Caller caller, ReleaseRecord row) {
        var members = new ArrayList<Release.Member>();
        row.pins.forEach((id, version) -> gatekeeper
                .underRules()
                .admitIfAllowed(caller, Action.DESCRIBE, id)
                .or(() -> gatekeeper.admitParkedIfAllowed(caller, Action.DESCRIBE, id))
                .ifPresent(table -> members.add(new Release.Member(
                        table.name(),
                        id,
                        table.entry().kind(),
                        version,
                        table.parked().isPresent()))));
        members.sort(Comparator.comparing(member -> member.id().id()));
        return new Release(row.name, row.note, row.caller, row.created, row.complete, members);
    }

    private static MonodonException missing(String name) {
        return ErrorCode.NOT_FOUND.error("There is no release '" + name + "'");
    }

    private static MonodonException exists(String name) {
        return ErrorCode.TAG_EXISTS.error("The release '" + name + "' exists already");
    }

    private static MonodonException taken(Permit table, String name) {
        return ErrorCode.TAG_EXISTS.error(table.name() + " has a tag or branch '" + name + "' already");
    }
}
