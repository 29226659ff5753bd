package io.monodon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/// Paths that hold names.
public final class Routes {
    private Routes() {}

    /// Text as one segment of a path, or as a parameter's value.
    public static String escape(Object text) {
        return URLEncoder.encode(text.toString(), UTF_8).replace("+", "%20");
    }

    /// One more parameter of a query, or nothing for null.
    public static String parameter(String name, @Nullable Object value) {
        return value == null ? "" : "&" + name + "=" + escape(value);
    }

    /// An action of the Lance protocol on a `table` or `namespace`. The path has a query already.
    public static String lance(String kind, Name name, String action) {
        if (name.parts().stream().anyMatch(part -> part.isEmpty() || part.contains(Name.UNIT_SEPARATOR))) {
            throw ErrorCode.INVALID_INPUT.error("A name is empty or holds a control character");
        }
        String delimiter = escape(Name.UNIT_SEPARATOR);
        return "/v1/%s/%s/%s?delimiter=%s".formatted(kind, name.isRoot() ? delimiter : levels(name), action, delimiter);
    }

    /// An action on the table that has an id of the admin API.
    public static String lance(String id, String action) {
        return lance("table", Name.fromString(id), action);
    }

    /// Something below an entry, in one of the admin API's collections.
    public static String admin(String collection, String id, String rest) {
        return "/api/v1/" + collection + "/" + escape(id) + "/" + rest;
    }

    /// A name as one segment of a Lance or Iceberg path.
    public static String levels(Name name) {
        return escape(name.join(Name.UNIT_SEPARATOR));
    }
}
