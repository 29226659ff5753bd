package io.monodon.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import java.net.URLDecoder;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/// Names as they travel in URLs and bodies. A `prefix` is the warehouse, below which the client's names lie.
final class Names {

    static final String ENCODED_SEPARATOR = "%1F";

    private Names() {}

    /// Clients send a space as `+` or as `%20`, and a plus sign as `%2B`.
    static String decode(String segment) {
        return URLDecoder.decode(segment, UTF_8);
    }

    static Name warehouse(String prefix) {
        return Name.of(decode(prefix).split(Name.UNIT_SEPARATOR)).asImplied();
    }

    static Name namespace(String prefix, String namespace) {
        return warehouse(prefix).resolve(levels(decode(namespace)));
    }

    static Name entry(String prefix, String namespace, String name) {
        return namespace(prefix, namespace).child(decode(name));
    }

    static Name namespace(String prefix, Namespace namespace) {
        if (namespace.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("Invalid namespace: it has no levels");
        }
        return warehouse(prefix).resolve(Name.of(namespace.levels()));
    }

    static Name entry(String prefix, TableIdentifier identifier) {
        return namespace(prefix, identifier.namespace()).child(identifier.name());
    }

    static Name levels(String joined) {
        return Name.split(joined, Name.UNIT_SEPARATOR);
    }
}
