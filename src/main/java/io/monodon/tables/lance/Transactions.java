package io.monodon.tables.lance;

import io.monodon.base.ErrorCode;
import io.monodon.db.TransactionNote;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.commit.TransactionIds;
import io.monodon.model.Action;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/// The transactions that made a table's versions. Each has succeeded by the time anyone learns its id, so only its
/// properties can still change.
@Singleton
public record Transactions(LanceTables tables) {
    private static final Pattern FILE_NAME = Pattern.compile("(\\d{1,18})-(.+)\\.txn");

    /// `id` is the transaction's own, or the number of the version that it made.
    public Map<String, String> describe(Target target, String id) {
        OpenTable table = tables.open(target, Action.DESCRIBE);
        Found found = find(table, id);
        return found.describe(TransactionNote.read(
                        table.permit().entry().id(), found.transaction().getUuid())
                .orElse(found.transaction().getPropertiesMap()));
    }

    /// Nothing changes if `edit` throws.
    public Map<String, String> alter(Target target, String id, Consumer<Map<String, String>> edit) {
        OpenTable table = tables.open(target, Action.WRITE);
        Found found = find(table, id);
        return found.describe(TransactionNote.edit(
                table.permit().entry().id(),
                found.transaction().getUuid(),
                table.dataset().files().branch() == null ? found.version() : null,
                found.transaction().getPropertiesMap(),
                edit));
    }

    private static Found find(OpenTable table, String id) {
        Versions versions = table.dataset().versions();
        boolean byVersion = id.matches("\\d{1,18}");
        return (byVersion ? LongStream.of(Long.parseLong(id)) : candidates(table.dataset(), id))
                .boxed()
                .flatMap(version -> versions
                        .find(version)
                        .flatMap(versions::transaction)
                        .map(transaction -> new Found(version, transaction))
                        .stream())
                .filter(found -> byVersion || found.transaction().getUuid().equals(id))
                .findFirst()
                .orElseThrow(() -> ErrorCode.TRANSACTION_NOT_FOUND.error(
                        "Table " + table.permit().name() + " has no transaction '" + id + "'"));
    }

    /// The version that a transaction made soon follows the one that it read, which its id or its file's name gives.
    private static LongStream candidates(Dataset dataset, String id) {
        return TransactionIds.readVersionOf(id)
                .or(() -> dataset.files().store().firstNames(TableFiles.TRANSACTIONS, Integer.MAX_VALUE).stream()
                        .map(FILE_NAME::matcher)
                        .filter(parts -> parts.matches() && parts.group(2).equals(id))
                        .map(parts -> Long.parseLong(parts.group(1)))
                        .min(Long::compare))
                .map(read -> LongStream.rangeClosed(read, dataset.latest().version()))
                .orElseGet(LongStream::empty);
    }

    private record Found(long version, Transaction transaction) {
        Map<String, String> describe(Map<String, String> properties) {
            var all = new TreeMap<>(properties);
            all.put("uuid", transaction.getUuid());
            all.put("version", Long.toString(version));
            all.put("read_version", Long.toString(transaction.getReadVersion()));
            all.put("operation", transaction.getOperationCase().name().toLowerCase(Locale.ROOT));
            return all;
        }
    }
}
