package io.monodon.tables.lance;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Committer;
import io.monodon.catalog.TableChange;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.cleanup.VersionRemoval;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// Changes to several Lance tables that apply together or not at all.
@Singleton
public record BatchCommits(
        TableCreation creation,
        ManagedVersions versions,
        LanceTables tables,
        Gatekeeper gatekeeper,
        Committer committer) {
    private static final int MOST_STEPS = 1000;

    public sealed interface Step {
        record Declare(Target target, @Nullable String location, Map<String, String> properties) implements Step {}

        record CreateVersion(Target target, long version, String stagedPath) implements Step {}

        record DeleteVersions(Target target, LongPredicate which) implements Step {}

        record Deregister(Target target) implements Step {}
    }

    public sealed interface Result {
        record Declared(TableCreation.Made table) implements Result {}

        record VersionCreated(TableVersion version) implements Result {}

        record VersionsDeleted(long count) implements Result {}

        record Deregistered(Name name, Entry entry) implements Result {}
    }

    /// Checks every step, commits, and returns a result for each. Old manifests are deleted once the rest has applied.
    public List<Result> commit(List<Step> steps) {
        if (steps.size() > MOST_STEPS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A batch has at most " + MOST_STEPS + " operations");
        }
        var changes = new ArrayList<TableChange>();
        List<Function<Map<Name, TableChange.Manifest>, Result>> results =
                steps.stream().map(step -> prepare(step, changes)).toList();
        Map<Name, TableChange.Manifest> published = changes.isEmpty() ? Map.of() : committer.commit(changes);
        return results.stream().map(result -> result.apply(published)).toList();
    }

    /// Returns how to make the result from the manifests that were published.
    private Function<Map<Name, TableChange.Manifest>, Result> prepare(Step step, List<TableChange> changes) {
        return switch (step) {
            case Step.Declare(Target target, String location, Map<String, String> properties) -> {
                TableChange.Create declaration =
                        creation.declaration(target.caller(), target.name(), location, properties);
                changes.add(declaration);
                yield _ -> new Result.Declared(TableCreation.declared(declaration));
            }
            case Step.CreateVersion(Target target, long version, String stagedPath) -> {
                ManagedVersions.Staged staged = versions.check(target, version, stagedPath);
                changes.add(staged.change());
                yield published -> new Result.VersionCreated(staged.as(requireNonNull(
                                published.get(staged.change().permit().name())))
                        .committed());
            }
            case Step.DeleteVersions(Target target, LongPredicate which) -> {
                Dataset dataset = tables.open(target, Action.WRITE).dataset();
                var _ = dataset.latest();
                yield _ -> new Result.VersionsDeleted(VersionRemoval.run(dataset, which));
            }
            case Step.Deregister(Target target) -> {
                Permit permit = gatekeeper.admit(target.caller(), Action.DROP, target.name());
                Entry entry = permit.entry(Kind.LANCE_TABLE);
                changes.add(new TableChange.Deregister(permit));
                yield _ -> new Result.Deregistered(target.name(), entry);
            }
        };
    }
}
