package io.monodon.tables.read;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Tree;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.Pin;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Opens several tables as they were at one moment, so that a commit to some of them is seen whole or not at all.
@Singleton
public record JointReads(Gatekeeper gatekeeper, Tree tree, TableReads reads, IcebergTables iceberg) {
    private static final int MOST_TRIES = 10;

    /// @param branch null for main
    public record Wanted(Permit permit, @Nullable String branch, Pin pin) {
        private UUID id() {
            return permit.entry().id();
        }

        public boolean isHead() {
            return branch == null && pin instanceof Pin.Latest;
        }
    }

    /// A snapshot for each, in order. A version that is wanted twice is opened once.
    public List<TableSnapshot> open(List<Wanted> tables) {
        for (int attempt = 1; ; attempt++) {
            try {
                return openNow(tables);
            } catch (MonodonException e) {
                // A busy Iceberg table soon deletes the metadata file of that moment.
                if (e.code() != ErrorCode.FILE_NOT_FOUND || attempt == MOST_TRIES) {
                    throw e;
                }
            }
        }
    }

    private List<TableSnapshot> openNow(List<Wanted> tables) {
        // Opening a table first lets the catalog learn of what a direct writer has added.
        var opened = new HashMap<List<?>, TableSnapshot>();
        tables.forEach(table -> opened.computeIfAbsent(key(table), _ -> openAlone(table)));
        Map<UUID, Wanted> current = tables.stream()
                .filter(Wanted::isHead)
                .collect(Collectors.toMap(Wanted::id, table -> table, (first, _) -> first));
        if (current.size() > 1) {
            tree.heads(current.keySet()).forEach((id, head) -> {
                Wanted table = requireNonNull(current.get(id));
                opened.computeIfPresent(key(table), (_, snapshot) -> atHead(table.permit, snapshot, head));
            });
        }
        return tables.stream()
                .map(table -> requireNonNull(opened.get(key(table))))
                .toList();
    }

    private static List<?> key(Wanted table) {
        return List.of(table.id(), Optional.ofNullable(table.branch), table.pin);
    }

    private TableSnapshot openAlone(Wanted table) {
        if (table.permit.entry().kind() != Kind.ICEBERG_TABLE) {
            return reads.openLance(table.permit, table.branch, table.pin);
        }
        if (table.branch != null && !(table.pin instanceof Pin.Latest)) {
            throw ErrorCode.INVALID_INPUT.error("A snapshot or tag of an Iceberg table is named without a branch");
        }
        return reads.openIceberg(table.permit, table.branch == null ? table.pin : new Pin.Tag(table.branch));
    }

    private TableSnapshot atHead(Permit table, TableSnapshot opened, Tree.Head head) {
        long version = head.metadataLocation() == null
                ? Math.max(head.version(), opened.version())
                : iceberg.snapshotIn(table, head.metadataLocation()).orElse(opened.version());
        if (version == opened.version()) {
            return opened;
        }
        // Admitting anew publishes a version that was pending at that moment.
        Permit renewed = gatekeeper
                .renewById(table)
                .orElseThrow(() -> table.entry().kind().missing(table.name()));
        return reads.open(renewed, new Pin.Version(version));
    }
}
