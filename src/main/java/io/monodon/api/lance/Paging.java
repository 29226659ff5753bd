package io.monodon.api.lance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.model.Body;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A page of a listing. Its token is the last name served, which is also what older SDKs send to start after a name.
record Paging(@Nullable String after, int limit) {
    /// Without a limit everything is listed, since some clients never follow a token.
    private static final int ALL = Integer.MAX_VALUE - 1;

    static Paging of(Call call) {
        long limit = call.findNumber("limit").orElse((long) ALL);
        if (limit < 0) {
            throw ErrorCode.INVALID_INPUT.error("'limit' must not be negative");
        }
        return new Paging(
                call.findText("page_token").filter(token -> !token.isEmpty()).orElse(null), (int) Math.min(limit, ALL));
    }

    /// One more than the page holds, to learn whether another follows.
    int toFetch() {
        return limit + 1;
    }

    /// Those of all names that follow the token.
    List<String> rest(Collection<String> all) {
        return all.stream()
                .filter(name -> after == null || name.compareTo(after) > 0)
                .toList();
    }

    /// A reply that lists up to [#toFetch] names under `field`.
    ObjectNode names(String field, List<String> fetched) {
        ObjectNode reply = Body.reply();
        cut(fetched, name -> name, reply).forEach(reply.putArray(field)::add);
        return reply;
    }

    /// A reply that holds a page of a map under `field`.
    <T> ObjectNode entries(String field, NavigableMap<String, T> all, Function<T, JsonNode> encode) {
        ObjectNode reply = Body.reply();
        ObjectNode page = reply.putObject(field);
        cut(rest(all.keySet()), name -> name, reply)
                .forEach(name -> page.set(name, encode.apply(requireNonNull(all.get(name)))));
        return reply;
    }

    /// The items of this page. If more follow, their token is put in the reply.
    <T> List<T> cut(List<T> fetched, Function<T, String> token, ObjectNode reply) {
        if (fetched.size() > limit && limit > 0) {
            reply.put("page_token", token.apply(fetched.get(limit - 1)));
        }
        return fetched.subList(0, Math.min(limit, fetched.size()));
    }
}
