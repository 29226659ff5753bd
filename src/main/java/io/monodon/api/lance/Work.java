package io.monodon.api.lance;

import io.monodon.access.Gatekeeper;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.Target;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableReads;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Runs a call's engine work inside the memory budget, under the call's timeout.
@Singleton
record Work(MemoryBudget budget, Gatekeeper gatekeeper, TableReads reads) {
    private static final String SNAPSHOT = "x-lancedb-query-snapshot";

    /// Opens for its rows the version that a call asks for, in `fields` or by its headers.
    LanceSnapshot open(Call call, Target table, Body fields) {
        LanceSnapshot snapshot = reads.openLance(
                gatekeeper.underRules().admit(table.caller(), Action.READ, table.name()),
                table.branch(),
                call.pin(fields));
        call.tellVersion(snapshot.version());
        identify(call, snapshot);
        return snapshot;
    }

    /// The SDK fetches a result's blobs in later requests, and needs to know that those read the same rows.
    private static void identify(Call call, LanceSnapshot snapshot) {
        Optional<String> expected = call.header(SNAPSHOT);
        if (!call.isFromSdk() && expected.isEmpty()) {
            return;
        }
        String identity = "v1:" + snapshot.fingerprint();
        if (!expected.orElse(identity).equals(identity)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The rows came from another table or branch, or from one that has since been replaced; query again");
        }
        call.request()
                .response()
                .putHeader("x-lancedb-query-version", Long.toString(snapshot.version()))
                .putHeader(SNAPSHOT, identity);
    }

    <T> T run(Call call, Function<Execution, T> action) {
        return budget.run(call.caller().name(), call.cancellation(), action);
    }

    <T> T withUpload(Call call, InputStream body, BiFunction<BatchStream, Execution, T> action) {
        return run(call, execution -> {
            try (BatchStream upload = Ipc.read(body, execution.allocator())) {
                return action.apply(upload, execution);
            }
        });
    }
}
