package io.monodon.api.admin;

import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A part of a listing.
///
/// @param next what to send as `after` for the part that follows, if one does
public record Page<T>(List<T> items, @Nullable String next) {
    private static final int LARGEST = 1000;

    static void checkLimit(int limit, int largest) {
        if (limit < 1 || limit > largest) {
            throw ErrorCode.INVALID_INPUT.error("'limit' must be from 1 to " + largest);
        }
    }

    /// Asks `fetch` for one item more than the page holds, to learn whether another follows.
    static <T> Page<T> of(int limit, IntFunction<List<T>> fetch, Function<T, String> token) {
        checkLimit(limit, LARGEST);
        List<T> fetched = fetch.apply(limit + 1);
        return fetched.size() > limit
                ? new Page<>(fetched.subList(0, limit), token.apply(fetched.get(limit - 1)))
                : new Page<>(fetched, null);
    }
}
