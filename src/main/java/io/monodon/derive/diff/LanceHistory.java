package io.monodon.derive.diff;

import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestBuilder;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.StaleValues;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.commit.Branches;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// The versions that lie between two of a Lance table: those after the last that both descend from, on the way to each.
final class LanceHistory {
    /// The versions of a branch after `start`, up to and with `end`.
    private record Stretch(TableFiles files, long start, long end) {}

    private final List<Stretch> stretches = new ArrayList<>();
    private final Snapshot base;
    private final boolean forked;

    LanceHistory(Snapshot one, Snapshot other) {
        forked = !Objects.equals(one.files().branch(), other.files().branch());
        Map<String, Branches.Branch> branches = forked ? new Branches(one.files()).list() : Map.of();
        List<Stretch> first = lineOf(one, branches);
        List<Stretch> second = lineOf(other, branches);
        int shared = 1;
        while (shared < Math.min(first.size(), second.size())
                && Objects.equals(
                        first.get(shared).files.branch(),
                        second.get(shared).files.branch())) {
            shared++;
        }
        Stretch mine = first.get(shared - 1);
        long theirs = second.get(shared - 1).end;
        long version = Math.min(mine.end, theirs);
        stretches.add(new Stretch(mine.files, version, Math.max(mine.end, theirs)));
        stretches.addAll(first.subList(shared, first.size()));
        stretches.addAll(second.subList(shared, second.size()));
        base = Stream.of(one, other)
                .filter(end ->
                        end.version() == version && Objects.equals(end.files().branch(), mine.files.branch()))
                .findFirst()
                .orElseGet(() -> new Snapshot(mine.files, new Versions(mine.files).read(version)));
    }

    /// From main down to the version's own branch, or that alone if the others do not matter.
    private List<Stretch> lineOf(Snapshot version, Map<String, Branches.Branch> branches) {
        var line = new ArrayList<Stretch>();
        String name = version.files().branch();
        long end = version.version();
        while (forked && name != null) {
            Branches.Branch branch = branches.get(name);
            if (branch == null || line.size() > branches.size()) {
                throw Branches.notFound(name);
            }
            line.addFirst(new Stretch(version.files().onBranch(name), branch.parentVersion(), end));
            name = branch.parent();
            end = branch.parentVersion();
        }
        line.addFirst(new Stretch(version.files().onBranch(name), 0, end));
        return line;
    }

    Snapshot base() {
        return base;
    }

    /// Two branches hand out the same row, fragment and field ids once they have forked.
    boolean isForked() {
        return forked;
    }

    long length() {
        return stretches.stream()
                .mapToLong(stretch -> stretch.end - stretch.start)
                .sum();
    }

    /// Whether each version is as `test` wants it, with its transaction.
    ///
    /// @param ifExpired what an expired version counts as
    boolean all(BiPredicate<Manifest, Transaction> test, boolean ifExpired) {
        return stretches.stream().allMatch(stretch -> {
            var versions = new Versions(stretch.files);
            return LongStream.rangeClosed(stretch.start + 1, stretch.end)
                    .allMatch(version -> versions.find(version)
                            .map(made -> test.test(
                                    made, versions.transaction(made).orElse(Transaction.getDefaultInstance())))
                            .orElse(ifExpired));
        });
    }

    /// Whether a commit gives its own version to each row whose values it changes. Of another writer, only what is
    /// known to do so counts.
    static boolean marksItsRows(Manifest made, Transaction transaction) {
        boolean ours = made.stored().getWriter().getLibrary().equals(ManifestBuilder.LIBRARY);
        return !StaleValues.mayLieIn(made)
                && switch (transaction.getOperationCase()) {
                    case APPEND, DELETE, REWRITE, RESERVE_FRAGMENTS, CREATE_INDEX, UPDATE_CONFIG, ADD_BASES, PROJECT ->
                        true;
                    case MERGE, REPLACE_DATA -> ours;
                    case UPDATE -> ours || marksMovedRows(made, transaction.getUpdate());
                    case OVERWRITE, RESTORE, SHALLOW_CLONE, OPERATION_NOT_SET -> false;
                };
    }

    private static boolean marksMovedRows(Manifest made, Update update) {
        Set<String> written = update.getAddedList().stream()
                .flatMap(fragment -> fragment.getFilesList().stream())
                .map(file -> file.getPath())
                .collect(Collectors.toSet());
        return update.getMode() == Update.Mode.MOVE_ROWS
                && update.getRewrittenFieldsCount() == 0
                && made.fragments().stream()
                        .filter(fragment -> fragment.stored().getFilesList().stream()
                                .anyMatch(file -> written.contains(file.getPath())))
                        .allMatch(fragment -> fragment.updated().runs().least() == made.version());
    }
}
