package io.monodon.tables.lance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Rollback;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Loans;
import io.monodon.catalog.Locations;
import io.monodon.catalog.PropertyRules;
import io.monodon.catalog.Provenance;
import io.monodon.catalog.Reservation;
import io.monodon.catalog.TableChange;
import io.monodon.catalog.Turns;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.Written;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The ways in which a Lance table comes to be: from rows, as a bare name, from existing files, or as a clone.
@Singleton
public record TableCreation(
        Gatekeeper gatekeeper,
        Catalog catalog,
        Committer committer,
        Locations locations,
        Loans loans,
        LanceTables tables,
        Engine engine,
        Turns turns,
        ByteQuotas quotas) {
    /// A table that a call made or found. `version` is 0 while it is only declared.
    public record Made(UUID id, ObjectStore store, long version, Map<String, String> properties) {}

    public record Request(Caller caller, Name name, CreateMode mode, Map<String, String> properties) {}

    /// Makes a table from an upload. An overwrite keeps the earlier versions.
    public Made create(Request request, Map<String, String> storageOptions, BatchStream upload, Execution execution) {
        Supplier<Made> create = () -> createAlone(request, storageOptions, upload, execution);
        // An upload can be read only once, so of several that may meet each other's table, one goes at a time.
        return request.mode() == CreateMode.CREATE
                ? create.get()
                : turns.take(request.name(), execution.cancellation(), create);
    }

    /// Makes a table under a free name, from rows of other tables.
    public Made create(Caller caller, Name name, BatchStream upload, Provenance provenance, Execution execution) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
        TableOptions options = NewTableOptions.of(permit, Map.of(), Map.of());
        return fill(permit, Map.of(), provenance, place -> writeFirst(permit, place, upload, options, execution));
    }

    /// Overwrites a table with rows that were made from one of its versions. Fails with `CONFLICT` if it has a later
    /// one.
    public Made replace(Caller caller, Name name, long read, BatchStream upload, Execution execution) {
        OpenTable table = tables.open(gatekeeper.admit(caller, Action.WRITE, name), null);
        long version = Overwrites.run(table.dataset(), read, quotas.watch(table.permit(), upload), execution)
                .snapshot()
                .version();
        return new Made(table.permit().entry().id(), table.store(), version, table.properties());
    }

    private Made createAlone(
            Request request, Map<String, String> storageOptions, BatchStream upload, Execution execution) {
        Permit permit = gatekeeper.admit(request.caller(), Action.CREATE, request.name());
        TableOptions options = NewTableOptions.of(permit, request.properties(), storageOptions);
        if (permit.find(Kind.LANCE_TABLE).isPresent() && request.mode() != CreateMode.CREATE) {
            return onExisting(tables.open(permit, null), request, options, quotas.watch(permit, upload), execution);
        }
        try {
            return fill(
                    permit,
                    request.properties(),
                    Provenance.NONE,
                    place -> writeFirst(permit, place, upload, options, execution));
        } catch (MonodonException e) {
            Permit now = gatekeeper.renew(permit);
            if (e.code() != ErrorCode.TABLE_EXISTS
                    || request.mode() == CreateMode.CREATE
                    || now.find(Kind.LANCE_TABLE).isEmpty()) {
                throw e;
            }
            if (request.mode() == CreateMode.OVERWRITE) {
                throw ErrorCode.CONFLICT.error(
                        "Table " + request.name() + " was created by another caller during this upload; send it again");
            }
            return found(now);
        }
    }

    private Snapshot writeFirst(
            Permit permit, Reservation place, BatchStream upload, TableOptions options, Execution execution) {
        BatchStream watched = quotas.watchNew(permit, List.of(place.store()), upload);
        return Overwrites.create(direct(permit, place.store()), watched, options, execution)
                .snapshot();
    }

    private Made onExisting(
            OpenTable table, Request request, TableOptions options, BatchStream upload, Execution execution) {
        boolean declared = table.isOnlyDeclared();
        if (request.mode() == CreateMode.EXIST_OK && !declared) {
            return found(table.permit());
        }
        table.permit().require(Action.WRITE, Action.CREATE);
        if (!request.properties().isEmpty()) {
            table.permit().require(Action.ALTER, Action.CREATE);
            PropertyRules.check(request.properties());
        }
        Written written = declared
                ? Overwrites.create(table.dataset(), upload, options, execution)
                : Overwrites.run(table.dataset(), upload, execution);
        if (request.properties().isEmpty()) {
            return new Made(
                    table.permit().entry().id(),
                    table.store(),
                    written.snapshot().version(),
                    table.properties());
        }
        catalog.updateProperties(
                table.permit(), request.properties(), table.properties().keySet());
        return new Made(
                table.permit().entry().id(), table.store(), written.snapshot().version(), request.properties());
    }

    private Made found(Permit permit) {
        permit.require(Action.DESCRIBE, Action.CREATE);
        OpenTable table = tables.open(permit, null);
        return new Made(
                permit.entry().id(),
                table.store(),
                table.dataset().commits().latest().map(Snapshot::version).orElse(0L),
                table.properties());
    }

    /// Writes a first version in a folder that nobody knows yet, so that the name appears with its rows or not at all.
    private Made fill(
            Permit permit,
            Map<String, String> properties,
            Provenance provenance,
            Function<Reservation, Snapshot> write) {
        permit.checkFree(Kind.LANCE_TABLE);
        PropertyRules.check(properties);
        Reservation place = locations.reserve(permit);
        return commit(permit, place, properties, provenance, () -> write.apply(place), place::discard);
    }

    private Made commit(
            Permit permit,
            Reservation place,
            Map<String, String> properties,
            Provenance provenance,
            Supplier<Snapshot> prepare,
            Runnable undo) {
        try (var rollback = new Rollback(() -> {
            undo.run();
            loans.cancel(place);
        })) {
            long version = prepare.get().version();
            quotas.checkNew(permit, List.of(place.store()));
            rollback.run(() -> committer.commit(
                    TableChange.Create.lance(permit, place, properties, version), provenance, place.id(), version));
            return new Made(place.id(), place.store(), version, properties);
        }
    }

    /// Gives a name a location, where a native client will write the first version.
    public Made declare(Caller caller, Name name, @Nullable String location, Map<String, String> properties) {
        TableChange.Create declaration = declaration(caller, name, location, properties);
        committer.commit(declaration);
        return declared(declaration);
    }

    TableChange.Create declaration(
            Caller caller, Name name, @Nullable String location, Map<String, String> properties) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
        permit.checkFree(Kind.LANCE_TABLE);
        return TableChange.Create.lance(
                permit,
                location == null ? locations.reserve(permit) : locations.reserve(permit, location),
                properties,
                0);
    }

    static Made declared(TableChange.Create declaration) {
        return new Made(
                declaration.claims().getFirst().id(),
                declaration.claims().getFirst().store(),
                0,
                declaration.properties());
    }

    /// Names a dataset that lies under a storage root, with its history. Nothing in it is written.
    public Made register(Request request, String location) {
        Permit permit = gatekeeper.admit(request.caller(), Action.CREATE, request.name());
        Entry replaced = request.mode() == CreateMode.OVERWRITE
                ? permit.find(Kind.LANCE_TABLE).orElse(null)
                : null;
        if (replaced == null) {
            permit.checkFree(Kind.LANCE_TABLE);
        } else if (Location.normalize(location).equals(replaced.location())) {
            catalog.updateProperties(
                    permit, request.properties(), replaced.properties().keySet());
            return found(gatekeeper.renew(permit));
        }
        PropertyRules.check(request.properties());
        Reservation place = locations.adopt(permit, location, TableCreation::returning);
        Snapshot latest = direct(permit, place.store())
                .commits()
                .latest(Long.MAX_VALUE)
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("There is no Lance table at " + location));
        List<ObjectStore> borrowed = latest.outsideFolders();
        if (replaced != null) {
            // A refusal must come while the other table still has the name.
            quotas.checkNew(permit, List.of(place.store()));
            tables.drop(request.caller(), request.name(), false);
        }
        Supplier<Snapshot> borrow = () -> {
            borrowed.forEach(folder -> loans.take(place.id(), folder));
            return latest;
        };
        return commit(
                replaced == null ? permit : gatekeeper.renew(permit),
                place,
                request.properties(),
                Provenance.NONE,
                borrow,
                () -> {});
    }

    /// A Lance table is its folder, so the dataset in a dropped one's is that table.
    public static Locations.Return returning(Permit dropped) {
        return dropped.entry().kind() == Kind.LANCE_TABLE ? Locations.Return.AS_IT_WAS : Locations.Return.OTHER_TABLE;
    }

    /// Makes a table that shares the files of one version of another, which is given by its location.
    public Made shallowClone(Caller caller, Name name, String sourceLocation, Pin pin) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
        Dataset source = direct(permit, locations.openReferenced(permit, sourceLocation));
        return fill(permit, Map.of(), Provenance.NONE, place -> {
            loans.take(place.id(), source.files().root());
            if (source.commits().latest(Long.MAX_VALUE).isEmpty()) {
                throw ErrorCode.INVALID_INPUT.error("There is no Lance table at " + sourceLocation);
            }
            Snapshot from = new OpenTable(permit, source).read(pin);
            Snapshot clone =
                    direct(permit, place.store()).commits().createFrom(from).orElseThrow();
            clone.outsideFolders().forEach(folder -> loans.take(place.id(), folder));
            return clone;
        });
    }

    /// The table in a folder, without the catalog.
    private Dataset direct(Permit permit, ObjectStore folder) {
        return engine.open(folder, tables.basePaths(permit), VersionLog.DIRECT);
    }
}
