package io.monodon.tables.lance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Drops;
import io.monodon.catalog.Loans;
import io.monodon.catalog.Locations;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.table.BasePaths;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Child;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Opens, lists, renames and removes Lance tables.
@Singleton
public record LanceTables(
        Gatekeeper gatekeeper,
        Catalog catalog,
        Committer committer,
        Locations locations,
        Drops drops,
        Loans loans,
        JobQueue jobs,
        Engine engine,
        ViewGuard views,
        ByteQuotas quotas) {
    public OpenTable open(Target target, Action action) {
        return open(gatekeeper.admit(target.caller(), action, target.name()), target.branch());
    }

    /// Also for a caller with row rules. The dataset holds changes of rows to those, and nothing else.
    public OpenTable openUnderRules(Target target, Action action) {
        return open(gatekeeper.underRules().admit(target.caller(), action, target.name()), target.branch());
    }

    public OpenTable open(Permit permit, @Nullable String branch) {
        var _ = permit.entry(Kind.LANCE_TABLE);
        Dataset main = engine.open(
                locations.open(permit), basePaths(permit), new CatalogLog(committer, jobs, permit, views, quotas));
        Dataset dataset = branch == null ? main : main.branch(branch);
        return new OpenTable(
                permit,
                permit.action() == Action.WRITE && permit.hasRules()
                        ? dataset.restrictedBy(version -> LanceRules.forWriting(permit, main, version))
                        : dataset);
    }

    /// Takes on loan the folders outside the table that a client's manifest names, which the caller must be allowed to
    /// read.
    void borrowBases(Target target, Manifest manifest) {
        if (manifest.stored().getBasePathsCount() > 0) {
            OpenTable table = open(target, Action.READ);
            new Snapshot(table.dataset().files(), manifest)
                    .outsideFolders()
                    .forEach(folder -> loans.take(table.permit().entry().id(), folder));
        }
    }

    /// Checks each outside location once a request, however many files lie there.
    BasePaths basePaths(Permit permit) {
        var opened = new ConcurrentHashMap<String, ObjectStore>();
        Set<String> referred = ConcurrentHashMap.newKeySet();
        return new BasePaths() {
            @Override
            public ObjectStore open(String location) {
                return opened.computeIfAbsent(location, _ -> locations.openReferenced(permit, location));
            }

            @Override
            public void checkReference(String location) {
                if (!referred.contains(location)) {
                    locations.checkReadable(permit.caller(), location);
                    referred.add(location);
                }
            }
        };
    }

    /// Up to `limit` names of the Lance tables in a namespace, after a name that need not exist.
    public List<String> list(Caller caller, Name namespace, boolean withDeclared, @Nullable String after, int limit) {
        Permit permit = gatekeeper.admit(caller, Action.LIST, namespace);
        var names = new ArrayList<String>();
        for (String cursor = after; names.size() < limit; ) {
            int wanted = limit - names.size();
            List<Child> page = catalog.list(permit, Set.of(Kind.LANCE_TABLE), cursor, wanted);
            page.stream()
                    .filter(child -> withDeclared || isWritten(caller, namespace, child))
                    .forEach(child -> names.add(child.name()));
            if (page.size() < wanted) {
                break;
            }
            cursor = page.getLast().name();
        }
        return names;
    }

    /// Up to `limit` Lance tables at any depth below a namespace, after a table that need not exist. A namespace's own
    /// tables come before those of its children. Names are relative to `top`.
    public List<Name> listAll(Caller caller, Name top, boolean withDeclared, @Nullable Name after, int limit) {
        var found = new ArrayList<Name>();
        List<String> cursor = after == null ? List.of() : after.parts();
        if (cursor.size() <= 1) {
            list(caller, top, withDeclared, cursor.isEmpty() ? null : cursor.getFirst(), limit)
                    .forEach(name -> found.add(Name.of(name)));
        }
        Permit permit = gatekeeper.admit(caller, Action.LIST, top);
        for (Child child : catalog.list(permit, Set.of(Kind.NAMESPACE), null, Integer.MAX_VALUE)) {
            int order = cursor.size() <= 1
                    ? 1
                    : Arrays.compareUnsigned(
                            child.name().getBytes(UTF_8), cursor.getFirst().getBytes(UTF_8));
            if (order >= 0 && found.size() < limit) {
                Name rest = order == 0 ? new Name(cursor.subList(1, cursor.size())) : null;
                listAll(caller, top.child(child.name()), withDeclared, rest, limit - found.size())
                        .forEach(name -> found.add(Name.of(child.name()).resolve(name)));
            }
        }
        return found;
    }

    /// A writer that ignores managed versioning fills a declared table without telling the catalog.
    private boolean isWritten(Caller caller, Name namespace, Child child) {
        if (child.version() > 0) {
            return true;
        }
        Permit permit = gatekeeper.underRules().admit(caller, Action.DESCRIBE, namespace.child(child.name()));
        return permit.find(Kind.LANCE_TABLE).isPresent() && !open(permit, null).isOnlyDeclared();
    }

    public void rename(Caller caller, Name from, Name to) {
        Permit source = gatekeeper.admit(caller, Action.ALTER, from);
        var _ = source.entry(Kind.LANCE_TABLE);
        catalog.rename(source, gatekeeper.admit(caller, Action.CREATE, to));
    }

    public void deleteBranch(Target table, String branch) {
        OpenTable opened = open(table, Action.WRITE);
        Dataset dataset = opened.dataset();
        TableFiles files = dataset.files().onBranch(branch);
        if (files.branch() != null && loans.isLent(files.store())) {
            throw ErrorCode.INVALID_STATE.error("Branch '" + branch + "' is still needed by a clone");
        }
        dataset.branches().delete(branch);
        committer.branchHeads(opened.permit()).forget(branch);
    }

    /// Removes a table from the catalog, and with `purge` in time its files, unless it was registered from them.
    public Entry drop(Caller caller, Name name, boolean purge) {
        Permit permit = gatekeeper.admit(caller, Action.DROP, name);
        Entry entry = permit.entry(Kind.LANCE_TABLE);
        drops.drop(permit, purge);
        engine.forget(requireNonNull(entry.location()));
        return entry;
    }
}
