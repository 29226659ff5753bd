package io.monodon.lance.table;

import io.monodon.lance.proto.TableProto.BasePath;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TransactionProto.CreateIndex;
import io.monodon.lance.proto.TransactionProto.Rewrite;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import jakarta.ws.rs.DELETE;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Whether our transaction can follow one that was committed after we read the table. These are upstream's rules, so
/// that our writers and theirs can share a table. [Rebase] then looks at the rows themselves.
public final class Conflicts {
    /// The property of a transaction that names its request. A copy of the request never follows it, but is redone.
    public static final String REQUEST = "monodon.request";

    public enum Verdict {
        PASS,
        /// The operation must be worked out again from the newer version.
        REDO,
        /// The newer version took away what the operation was meant for.
        FAIL
    }

    private Conflicts() {}

    /// `keyed` says that our update inserts rows because it found no others with their keys, or that our
    /// overwrite has rows that were made from the table.
    public static Verdict judge(Transaction ours, boolean keyed, Transaction theirs) {
        Transaction.OperationCase kind = theirs.getOperationCase();
        if (kind == Transaction.OperationCase.OPERATION_NOT_SET || ours.hasWithIndexes()) {
            return Verdict.REDO;
        }
        if (ours.containsProperties(Conflicts.REQUEST)
                && ours.getPropertiesOrThrow(Conflicts.REQUEST)
                        .equals(theirs.getPropertiesMap().get(Conflicts.REQUEST))) {
            return Verdict.REDO;
        }
        boolean replaced = theirs.hasOverwrite() || theirs.hasRestore();
        boolean sameConfig = !Collections.disjoint(MetadataEdits.configKeys(ours), MetadataEdits.configKeys(theirs));
        boolean newSchema = theirs.hasMerge() || theirs.hasProject();
        // A transaction that carries a whole schema would undo their edit of its metadata.
        boolean staleSchema = newSchema || MetadataEdits.touchesSchema(theirs.getUpdateConfig());
        return switch (ours.getOperationCase()) {
            case APPEND, RESERVE_FRAGMENTS -> verdict(replaced, false);
            case DELETE -> verdict(replaced, theirs.hasMerge() || rewroteOurFragments(ours, theirs));
            case UPDATE ->
                verdict(
                        replaced,
                        newSchema
                                || rewroteOurFragments(ours, theirs)
                                || (keyed && (theirs.hasAppend() || theirs.hasUpdate() || theirs.hasReplaceData())));
            case CREATE_INDEX -> verdict(replaced, spoilsIndex(ours.getCreateIndex(), theirs));
            case REWRITE ->
                verdict(
                        replaced,
                        theirs.hasMerge()
                                || shareFragments(ours, theirs)
                                || indexesAny(theirs.getCreateIndex(), fragmentsChangedBy(ours)));
            case REPLACE_DATA ->
                verdict(
                        replaced || !Collections.disjoint(fragmentsChangedBy(ours), fragmentsRemovedBy(theirs)),
                        theirs.hasMerge() || spoilsReplacement(ours, theirs));
            case MERGE ->
                verdict(
                        replaced || theirs.hasProject(),
                        staleSchema
                                || theirs.hasAppend()
                                || theirs.hasUpdate()
                                || !fragmentsChangedBy(theirs).isEmpty());
            case PROJECT -> verdict(replaced, staleSchema || theirs.hasUpdate());
            case OVERWRITE -> verdict(sameConfig, keyed || theirs.hasOverwrite());
            case UPDATE_CONFIG ->
                verdict(
                        sameConfig
                                || MetadataEdits.overlap(ours.getUpdateConfig(), theirs.getUpdateConfig())
                                || (replaced && MetadataEdits.touchesSchema(ours.getUpdateConfig())),
                        newSchema && MetadataEdits.touchesSchema(ours.getUpdateConfig()));
            case ADD_BASES ->
                verdict(
                        ours.getAddBases().getBasesList().stream()
                                .anyMatch(base -> theirs.getAddBases().getBasesList().stream()
                                        .anyMatch(other -> sameBase(base, other))),
                        false);
            case RESTORE, SHALLOW_CLONE, OPERATION_NOT_SET -> Verdict.PASS;
        };
    }

    private static Verdict verdict(boolean fail, boolean redo) {
        return fail ? Verdict.FAIL : redo ? Verdict.REDO : Verdict.PASS;
    }

    static boolean sameBase(BasePath one, BasePath other) {
        return (one.getId() != 0 && one.getId() == other.getId())
                || (one.hasName() && one.getName().equals(other.getName()))
                || one.getPath().equals(other.getPath());
    }

    private static boolean rewroteOurFragments(Transaction ours, Transaction theirs) {
        return (theirs.hasRewrite() || theirs.hasReplaceData()) && shareFragments(ours, theirs);
    }

    private static boolean shareFragments(Transaction ours, Transaction theirs) {
        return !Collections.disjoint(fragmentsChangedBy(ours), fragmentsChangedBy(theirs));
    }

    private static boolean spoilsIndex(CreateIndex ours, Transaction theirs) {
        boolean rewroteValues = ours.getAddedList().stream()
                .anyMatch(index -> !Collections.disjoint(index.getFieldIdsList(), fieldsRewrittenBy(theirs)));
        return !Collections.disjoint(names(ours), names(theirs.getCreateIndex()))
                || ((theirs.hasRewrite() || rewroteValues) && indexesAny(ours, fragmentsChangedBy(theirs)));
    }

    private static boolean spoilsReplacement(Transaction ours, Transaction theirs) {
        Set<Integer> fields = fieldsRewrittenBy(ours);
        boolean movedRows =
                theirs.hasRewrite() || (theirs.hasUpdate() && theirs.getUpdate().getMode() == Update.Mode.MOVE_ROWS);
        return (shareFragments(ours, theirs) && (movedRows || !Collections.disjoint(fields, fieldsRewrittenBy(theirs))))
                || theirs.getCreateIndex().getAddedList().stream()
                        .anyMatch(index -> !Collections.disjoint(index.getFieldIdsList(), fields));
    }

    private static boolean indexesAny(CreateIndex change, Set<Long> fragments) {
        return change.getAddedList().stream()
                .map(IndexUpkeep::coverage)
                .anyMatch(covered -> fragments.stream().anyMatch(id -> covered.contains(id.intValue())));
    }

    private static Set<String> names(CreateIndex change) {
        return Stream.concat(change.getAddedList().stream(), change.getRemovedList().stream())
                .map(IndexSegment::getName)
                .collect(Collectors.toSet());
    }

    private static Set<Integer> fieldsRewrittenBy(Transaction transaction) {
        var fields = new HashSet<>(transaction.getUpdate().getRewrittenFieldsList());
        transaction
                .getReplaceData()
                .getReplacementsList()
                .forEach(replacement -> fields.addAll(replacement.getFile().getFieldIdsList()));
        return fields;
    }

    private static Set<Long> fragmentsRemovedBy(Transaction transaction) {
        var ids = new HashSet<>(transaction.getDelete().getRemovedIdsList());
        ids.addAll(transaction.getUpdate().getRemovedIdsList());
        return ids;
    }

    /// The existing fragments that a transaction changes or removes. An operation that it is not reads as empty.
    private static Set<Long> fragmentsChangedBy(Transaction transaction) {
        Set<Long> ids = fragmentsRemovedBy(transaction);
        Rewrite rewrite = transaction.getRewrite();
        Stream.concat(
                        Stream.of(
                                transaction.getDelete().getChangedList(),
                                transaction.getUpdate().getChangedList(),
                                rewrite.getUngroupedOldList()),
                        rewrite.getGroupsList().stream().map(Rewrite.Group::getOldFragmentsList))
                .forEach(fragments -> fragments.forEach(fragment -> ids.add(fragment.getId())));
        transaction.getReplaceData().getReplacementsList().forEach(replacement -> ids.add(replacement.getFragmentId()));
        return ids;
    }
}
