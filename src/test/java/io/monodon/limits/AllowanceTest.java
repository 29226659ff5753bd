package io.monodon.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void givesOnePeriodsWorthAtOnceAndThenItsRate() {
        var random = new Random(1);
        for (int round = 0; round < 50; round++) {
            var allowance = new Allowance(Duration.ofSeconds(1));
            long limit = random.nextLong(1, 101);
            long start = random.nextLong();
            long taken = 0;
            for (long elapsed = 0; elapsed <= 10 * SECOND; elapsed += SECOND / 1000) {
                taken += allowance.take(1, limit, start + elapsed) ? 1 : 0;
            }
            assertThat(taken).isBetween(11 * limit - 1, 11 * limit);
        }
    }

    @Test
    void whatIsBorrowedIsPaidOffFirst() {
        var allowance = new Allowance(Duration.ofSeconds(1));
        assertThat(allowance.take(30, 10, 0)).isFalse();
        assertThat(allowance.borrow(30, 10, 0)).isTrue();
        assertThat(allowance.take(1, 10, 2 * SECOND)).isFalse();
        assertThat(allowance.borrow(30, 10, 3 * SECOND - 1000)).isFalse();
        assertThat(allowance.borrow(30, 10, 3 * SECOND + 1000)).isTrue();
    }
}
