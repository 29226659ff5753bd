package io.monodon.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergJson;
import io.vertx.ext.web.RoutingContext;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One page of a listing. A token is the last name of the page before, so pages stay right while names come and go.
final class Listing {
    private static final int DEFAULT_PAGE_SIZE = 1000;

    private final List<String> children;
    private final @Nullable String nextToken;

    interface Source {
        List<String> list(@Nullable String after, int limit);
    }

    /// A client that names neither a token nor a size gets everything.
    Listing(@Nullable String token, @Nullable String size, Source source) {
        int limit = size != null ? Integer.parseInt(size) : token != null ? DEFAULT_PAGE_SIZE : Integer.MAX_VALUE;
        if (limit < 1) {
            throw ErrorCode.INVALID_INPUT.error("The page size must be positive, not " + limit);
        }
        String after = token == null ? null : nameIn(token);
        List<String> found = source.list(after, Math.clamp(limit + 1L, 1, Integer.MAX_VALUE));
        children = found.subList(0, Math.min(limit, found.size()));
        nextToken = found.size() > limit
                ? Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(children.getLast().getBytes(UTF_8))
                : null;
    }

    /// The specification has a page size count only together with a token, which may be empty.
    static Listing of(RoutingContext request, Source source) {
        String token = request.request().getParam("pageToken");
        return new Listing(token, token == null ? null : request.request().getParam("pageSize"), source);
    }

    /// `parent` is as the client knows it, without its warehouse.
    Reply asNamespaces(Name parent) {
        return reply("namespaces", "[" + (parent.isRoot() ? "" : levels(parent) + ","), "]");
    }

    Reply asIdentifiers(Name namespace) {
        return reply("identifiers", "{\"namespace\":[" + levels(namespace) + "],\"name\":", "}");
    }

    /// The JSON array of a name's parts, without its brackets.
    private static String levels(Name name) {
        byte[] array = IcebergJson.bytes(name.parts());
        return new String(array, 1, array.length - 2, UTF_8);
    }

    /// The JSON around each child's name is the same for all, and so is encoded only once.
    private Reply reply(String field, String before, String after) {
        var first = new SerializedString(before);
        var later = new SerializedString(after + "," + before);
        return Reply.ok(IcebergJson.generate(json -> {
            json.setRootValueSeparator(null);
            json.writeRaw("{\"" + field + "\":[");
            for (int i = 0; i < children.size(); i++) {
                json.writeRaw(i == 0 ? first : later);
                json.writeString(children.get(i));
            }
            json.writeRaw((children.isEmpty() ? "" : after) + "],\"next-page-token\":");
            json.writeString(nextToken);
            json.writeRaw('}');
        }));
    }

    private static String nameIn(String token) {
        try {
            return new String(Base64.getUrlDecoder().decode(token), UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error("The page token is not one that this server gave", e);
        }
    }
}
