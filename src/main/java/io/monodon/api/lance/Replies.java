package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Body;

/// What the replies to all writes share.
final class Replies {
    private Replies() {}

    /// The version that a write made, and its transaction.
    static ObjectNode committed(Snapshot snapshot) {
        ObjectNode reply = Body.reply().put("version", snapshot.version());
        Transaction transaction = snapshot.manifest().file().transaction();
        return transaction == null ? reply : reply.put("transaction_id", transaction.getUuid());
    }
}
