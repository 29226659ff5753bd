package io.monodon.api.flight;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;

/// A statement with its parameters, which is all that the handle of a prepared one holds.
///
/// @param parameters an Arrow stream with a row for each run, or no bytes
record Statement(String query, byte[] parameters) {
    Statement {
        requireNonNull(query);
        requireNonNull(parameters);
    }

    static Statement of(String query, ByteString transaction) {
        if (!transaction.isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("There are no transactions: each statement commits by itself");
        }
        return new Statement(query, new byte[0]);
    }

    Statement bind(byte[] values) {
        return values.length == 0 ? this : new Statement(query, values);
    }
}
