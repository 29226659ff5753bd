package io.monodon.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/// Something that goes wrong at a step, before the call arrives or else before its reply does.
record Fault(Kind kind, Step step, boolean afterCall) {
    enum Kind {
        KILL_SERVER,
        CRASH_DATABASE,
        CUT_CONNECTION,
        DELAY,
        /// A status that the server's S3 client tries again.
        STORAGE_BUSY,
        /// One that it does not.
        STORAGE_FAILS,
        /// Every write to storage is refused for a while.
        STORAGE_FULL
    }

    /// Kills go through both sides of each step in turn, so that the fewest of them cover all.
    static List<Fault> plan(int count, int kills, long seed) {
        var random = new Random(seed);
        var faults = new ArrayList<Fault>();
        List<Step> steps = List.of(Step.values());
        for (int i = 0; i < kills; i++) {
            faults.add(new Fault(Kind.KILL_SERVER, steps.reversed().get(i / 2 % (steps.size() - 1)), i % 2 == 0));
        }
        List<Kind> kinds = List.of(Kind.values()).subList(1, Kind.values().length);
        for (int i = 0; faults.size() < count; i++) {
            // The database is away for seconds, so it crashes in every eighth round only.
            Kind kind = kinds.get(i % kinds.size());
            if (kind != Kind.CRASH_DATABASE || i / kinds.size() % 8 == 0) {
                faults.add(random(kind, random));
            }
        }
        Collections.shuffle(faults, random);
        return faults;
    }

    private static Fault random(Kind kind, RandomGenerator random) {
        List<Step> steps = Stream.of(Step.values())
                .filter(step -> switch (kind) {
                    case STORAGE_BUSY, STORAGE_FAILS -> step.isInStorage();
                    case STORAGE_FULL -> step.isInStorage() && step != Step.READ;
                    default -> true;
                })
                .toList();
        return new Fault(kind, steps.get(random.nextInt(steps.size())), random.nextBoolean());
    }
}
