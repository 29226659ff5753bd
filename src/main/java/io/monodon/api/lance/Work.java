package io.monodon.api.lance;

import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Ipc;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Runs a call's engine work inside the memory budget, under the call's timeout.
@Singleton
final class Work {
    private final MemoryBudget budget;

    Work(MemoryBudget budget) {
        this.budget = budget;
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
