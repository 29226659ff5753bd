package io.monodon.testing;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.function.Uncheck;

/// A turn at something in `target`, which the JVMs that run tests side by side share.
public record Exclusive(FileChannel lock) implements AutoCloseable {
    /// Waits for the turn. One JVM must not ask twice for the same name.
    public static Exclusive take(String name) throws IOException {
        var lock = FileChannel.open(
                Path.of("target", name + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        var _ = lock.lock();
        return new Exclusive(lock);
    }

    @Override
    public void close() {
        Uncheck.run(lock::close);
    }
}
