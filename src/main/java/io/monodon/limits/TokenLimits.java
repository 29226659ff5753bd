package io.monodon.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.monodon.access.SubjectLimits;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Payer;
import io.monodon.model.Limits;
import io.monodon.models.EmbeddingModels;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/// Holds the texts that are embedded for a subject against its limit. A request past it is refused, and a job waits.
@Singleton
public final class TokenLimits implements EmbeddingModels.Meter {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration POLL = Duration.ofMillis(500);

    private final SubjectLimits limits;
    private final LoadingCache<String, Allowance> allowances =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofDays(1)).build(_ -> new Allowance(MINUTE));

    TokenLimits(SubjectLimits limits) {
        this.limits = limits;
    }

    @Override
    public void charge(List<String> texts, Cancellation work) {
        Payer payer = work.payer();
        while (payer != null && limits.limitsTokens() && !texts.isEmpty() && !tryToCharge(payer, tokens(texts))) {
            LockSupport.parkNanos(POLL.toNanos());
            work.checkNow();
        }
    }

    /// Each model cuts a text in its own way, and a service tells only afterwards. Four bytes are about a token.
    private static long tokens(List<String> texts) {
        return texts.stream()
                .mapToLong(text -> Math.ceilDiv(text.getBytes(UTF_8).length, 4))
                .sum();
    }

    private boolean tryToCharge(Payer payer, long tokens) {
        Map.Entry<String, Limits> subject = limits.answering(payer).orElse(null);
        Long limit = subject == null ? null : subject.getValue().embeddedTokensPerMinute();
        if (subject == null || limit == null) {
            return true;
        }
        Allowance allowance = allowances.get(subject.getKey());
        if (payer.jobTable() != null) {
            return allowance.borrow(tokens, limit, System.nanoTime());
        }
        if (allowance.take(tokens, limit, System.nanoTime())) {
            return true;
        }
        String rule = "%s may embed %d tokens a minute (embedded_tokens_per_minute)".formatted(subject.getKey(), limit);
        throw tokens > limit
                ? ErrorCode.LIMIT_EXCEEDED.error(rule + ", and these texts have " + tokens)
                : ErrorCode.OVERLOADED.error(rule + "; try again shortly");
    }
}
