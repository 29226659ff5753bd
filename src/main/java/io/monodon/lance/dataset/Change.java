package io.monodon.lance.dataset;

import io.monodon.lance.proto.TransactionProto.Transaction;
import java.util.Optional;

/// An operation worked out from one version and ready to commit.
///
/// @param keyed whether it inserts rows because it found no others with their keys, or overwrites the table
///     with rows that were made from it, so that any row committed meanwhile means working it out again
public record Change(Transaction transaction, boolean keyed) {
    public static Optional<Change> of(Transaction.Builder transaction) {
        return Optional.of(new Change(transaction.build(), false));
    }
}
