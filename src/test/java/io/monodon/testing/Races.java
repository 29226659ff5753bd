package io.monodon.testing;

import io.monodon.base.MonodonException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/// Runs work on many threads at once.
public final class Races {
    private Races() {}

    /// Starts all racers together. Returns `"done"` or the error code of each, in order.
    public static List<String> run(int racers, IntConsumer racer) {
        var start = new Phaser(racers);
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            return IntStream.range(0, racers)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> {
                                start.arriveAndAwaitAdvance();
                                return outcome(() -> racer.accept(i));
                            },
                            threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }
    }

    /// `"done"`, or the code of the error that the work ended with.
    public static String outcome(Runnable work) {
        try {
            work.run();
            return "done";
        } catch (MonodonException e) {
            return e.code().name();
        }
    }
}
