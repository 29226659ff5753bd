package io.monodon.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The rows that a table must hold, and a seeded series of one-row writes that keeps their number steady.
final class Model {
    enum Kind {
        APPEND,
        UPDATE,
        UPSERT,
        DELETE
    }

    record Write(Kind kind, int id, String text) {}

    private final SortedMap<Integer, String> rows = new TreeMap<>();
    private final List<Kind> coming = new ArrayList<>();
    private final Random random;
    private int nextId;
    private int writes;

    Model(long seed, int size) {
        random = new Random(seed);
        for (; nextId < size; nextId++) {
            rows.put(nextId, "first row" + nextId);
        }
    }

    SortedMap<Integer, String> rows() {
        return rows;
    }

    int writes() {
        return writes;
    }

    List<Write> next(int count) {
        return Stream.generate(this::next).limit(count).toList();
    }

    private Write next() {
        if (coming.isEmpty()) {
            Collections.addAll(coming, Kind.APPEND, Kind.APPEND, Kind.UPDATE, Kind.UPSERT, Kind.DELETE, Kind.DELETE);
            Collections.shuffle(coming, random);
        }
        Kind kind = coming.removeLast();
        int id = kind == Kind.APPEND ? nextId++ : List.copyOf(rows.keySet()).get(random.nextInt(rows.size()));
        String text = "later word" + writes++;
        rows.compute(id, (_, _) -> kind == Kind.DELETE ? null : text);
        return new Write(kind, id, text);
    }
}
