package io.monodon.tables.iceberg;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Rollback;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.BytesWritten;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Provenance;
import io.monodon.catalog.Reservation;
import io.monodon.catalog.TableChange;
import io.monodon.catalog.Turns;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jboss.logging.Logger;

/// Commits to tables and views. Commits to one name queue on this server; when another replica comes first, the
/// requirements are checked again on its result, so a commit fails only if one of them no longer holds.
@Singleton
public record IcebergCommits(
        Gatekeeper gatekeeper,
        Committer committer,
        Locations locations,
        MetadataFiles files,
        Drafts drafts,
        BytesWritten written,
        Provider<SmallFiles> smallFiles,
        Turns turns,
        ByteQuotas quotas) {
    private static final Logger LOG = Logger.getLogger(IcebergCommits.class);

    private static final int MOST_TABLES = 1000;

    public LoadReply commit(Caller caller, Kind kind, Name name, UpdateTableRequest request) {
        return commit(caller, kind, Map.of(name, List.of(request))).getFirst();
    }

    /// Applies every request or none. Those for one name apply in their order.
    public List<LoadReply> commit(Caller caller, Kind kind, Map<Name, List<UpdateTableRequest>> requests) {
        return commit(caller, kind, requests, committer::commit);
    }

    /// @param decide commits the changes, perhaps along with others, and ends as [Committer#commit] does
    public List<LoadReply> commit(
            Caller caller,
            Kind kind,
            Map<Name, List<UpdateTableRequest>> requests,
            Consumer<List<TableChange>> decide) {
        if (requests.size() > MOST_TABLES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A transaction changes at most " + MOST_TABLES + " tables");
        }
        // Queues are joined in one order, so that two transactions never wait for each other.
        List<Name> names = requests.keySet().stream()
                .sorted(Comparator.comparing(name -> String.join("\0", name.parts())))
                .toList();
        List<Supplier<Draft>> parts = names.stream()
                .<Supplier<Draft>>map(name -> () -> draft(caller, kind, name, requireNonNull(requests.get(name))))
                .toList();
        List<Draft> done = inTurn(names, () -> Backoff.CONFLICTS.retryConflicts(() -> commit(parts, decide)));
        // Engines write their data files themselves.
        done.forEach(
                draft -> written.meter(draft.change().permit(), draft.entryId()).accept(draft.addedFileBytes()));
        return done.stream().map(this::mergeAndReply).toList();
    }

    private LoadReply mergeAndReply(Draft draft) {
        if (draft.base() == null
                || !(draft.base().document() instanceof Document.OfTable(TableMetadata before))
                || !(draft.result().document() instanceof Document.OfTable(TableMetadata after))
                || !SmallFiles.isDue(before, after)) {
            return draft.result().reply();
        }
        smallFiles.get().merge(draft.change().permit().entry());
        try {
            return gatekeeper
                    .admit(Caller.SYSTEM, Action.READ, draft.entryId())
                    .map(now -> files.current(now, Kind.ICEBERG_TABLE))
                    .orElse(draft.result())
                    .reply();
        } catch (MonodonException _) {
            // The commit has applied, and an error would make its client delete its files.
            return draft.result().reply();
        }
    }

    /// Does work while no other commit of this server to these names does.
    <T> T inTurn(List<Name> names, Supplier<T> work) {
        return turns.take(names, work);
    }

    /// Replaces the metadata that the permit saw, or fails with `CONFLICT`.
    void replace(Permit permit, TableMetadata next) {
        commit(List.of(
                () -> drafts.update(permit, files.current(permit, Kind.ICEBERG_TABLE), new Document.OfTable(next))));
    }

    /// Commits a new table with its provenance.
    void create(Draft draft, Provenance provenance, long snapshot) {
        commit(List.of(() -> draft), _ -> committer.commit(draft.change(), provenance, draft.entryId(), snapshot));
    }

    /// Makes drafts and commits them. Their files are deleted only when the commit is known to have failed.
    List<LoadReply> commit(List<Supplier<Draft>> parts) {
        return commit(parts, committer::commit).stream()
                .map(draft -> draft.result().reply())
                .toList();
    }

    private List<Draft> commit(List<Supplier<Draft>> parts, Consumer<List<TableChange>> decide) {
        var drafted = new ArrayList<Draft>();
        try (var rollback = new Rollback(() -> drafted.forEach(this::discard))) {
            parts.forEach(part -> drafted.add(part.get()));
            drafted.forEach(this::checkQuotas);
            rollback.run(() -> decide.accept(drafted.stream().map(Draft::change).toList()));
        }
        drafted.forEach(this::tidy);
        return drafted;
    }

    private void checkQuotas(Draft draft) {
        if (draft.change() instanceof TableChange.Create create) {
            quotas.checkNew(
                    create.permit(),
                    create.claims().stream().map(Reservation::store).toList());
        } else if (draft.addsRows()) {
            quotas.checkGrowth(draft.change().permit(), draft.addedFileBytes());
        }
    }

    private Draft draft(Caller caller, Kind kind, Name name, List<UpdateTableRequest> requests) {
        List<UpdateRequirement> first = requests.getFirst().requirements();
        boolean creates = kind == Kind.ICEBERG_TABLE
                && first.stream().anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
        Permit permit = gatekeeper.admit(caller, creates ? Action.CREATE : Action.WRITE, name);
        if (creates && permit.find(kind).isEmpty()) {
            permit.checkFree(kind);
            if (!first.stream().allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
                throw ErrorCode.INVALID_INPUT.error("A commit that creates a table can have no other requirement");
            }
            Document created = Document.OfTable.create(requests.getFirst());
            return drafts.create(permit, kind, update(created, requests.subList(1, requests.size())), null);
        }
        if (creates && !permit.holds(Privilege.WRITE)) {
            // Whoever lost a race to create a table has no rights on the winner's.
            throw ErrorCode.TABLE_EXISTS.error("Requirement failed: table already exists");
        }
        MetadataFiles.Stored base = files.current(permit, kind);
        return drafts.update(permit, base, update(base.document(), requests));
    }

    private static Document update(Document base, List<UpdateTableRequest> requests) {
        Document document = base;
        for (UpdateTableRequest request : requests) {
            document = document.update(request);
        }
        return document;
    }

    private void discard(Draft draft) {
        if (draft.written()) {
            quietly(draft, storage -> storage.deleteFile(draft.result().location()));
        }
    }

    private void tidy(Draft draft) {
        MetadataFiles.Stored base = draft.base();
        files.replace(draft.entryId(), base == null ? null : base.location(), draft.result());
        if (draft.written()
                && base != null
                && base.document() instanceof Document.OfTable(TableMetadata before)
                && draft.result().document() instanceof Document.OfTable(TableMetadata after)) {
            List<String> freed = MetadataLog.freed(draft.change().permit().entry(), before, after);
            quietly(draft, storage -> freed.forEach(storage::deleteFile));
        }
    }

    /// The commit's outcome is settled by now, and a file left behind must not change what the client is told.
    private void quietly(Draft draft, Consumer<TableFiles> cleanup) {
        try {
            cleanup.accept(new TableFiles(locations, draft.change().permit(), draft.owned()));
        } catch (RuntimeException e) {
            LOG.warnf(
                    "An unused metadata file of %s remains: %s",
                    draft.change().permit().name(), e);
        }
    }
}
