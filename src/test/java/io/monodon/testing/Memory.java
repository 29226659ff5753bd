package io.monodon.testing;

import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// Gives each test an execution, and fails the test if it leaks a buffer. Register it as an instance field.
public final class Memory implements BeforeEachCallback, AfterEachCallback {
    private Execution execution;

    public Execution execution() {
        return execution;
    }

    public BufferAllocator allocator() {
        return execution.allocator();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        execution = new Execution(new RootAllocator(2L << 30), Cancellation.withoutDeadline());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        execution.close();
    }
}
