package io.monodon.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/// What the writers of a table were told. Each write is about one id.
final class Ledger {
    enum Answer {
        ACKNOWLEDGED,
        /// An error after which a client may send the write again, so it must never apply.
        REFUSED,
        UNKNOWN;

        static Answer of(int status) {
            return switch (status) {
                case 200 -> ACKNOWLEDGED;
                case 424 -> UNKNOWN;
                case 409, 503 -> REFUSED;
                default -> throw new AssertionError("A write was answered with " + status);
            };
        }
    }

    private final Set<Long> present = ConcurrentHashMap.newKeySet();
    private final Set<Long> absent = ConcurrentHashMap.newKeySet();

    void added(long id, Answer answer) {
        if (answer != Answer.UNKNOWN) {
            (answer == Answer.ACKNOWLEDGED ? present : absent).add(id);
        }
    }

    Answer delete(long id, Supplier<Answer> call) {
        present.remove(id);
        Answer answer = call.get();
        if (answer == Answer.ACKNOWLEDGED) {
            absent.add(id);
        }
        return answer;
    }

    /// Reads the ids, and checks them against all that was answered before the read began.
    List<Long> check(Supplier<List<Long>> read) {
        var lost = new HashSet<>(present);
        var revived = new HashSet<>(absent);
        List<Long> ids = read.get();
        var distinct = new HashSet<Long>();
        assertThat(ids.stream().filter(id -> !distinct.add(id)).toList())
                .as("applied twice")
                .isEmpty();
        lost.removeAll(distinct);
        lost.retainAll(present);
        assertThat(lost).as("acknowledged and lost").isEmpty();
        revived.retainAll(distinct);
        assertThat(revived).as("refused or deleted, and there").isEmpty();
        return ids;
    }
}
