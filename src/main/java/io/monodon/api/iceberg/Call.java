package io.monodon.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergClient;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.core.Context;
import java.net.URLDecoder;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jboss.resteasy.reactive.RestPath;

/// One request, with the names in its path. Those are as they were sent, and empty if the route has none.
///
/// @param prefix the warehouse, below which the client's names lie
public record Call(
        @Context RoutingContext request,
        @Encoded @RestPath @DefaultValue("") String prefix,
        @Encoded @RestPath @DefaultValue("") String namespace,
        @Encoded @RestPath @DefaultValue("") String table,
        @Encoded @RestPath @DefaultValue("") String view,

        @Encoded @RestPath("generic-table") @DefaultValue("")
        String genericTable) {
    static final String ENCODED_SEPARATOR = "%1F";

    /// Clients send a space as `+` or as `%20`, and a plus sign as `%2B`.
    static String decode(String segment) {
        return URLDecoder.decode(segment, UTF_8);
    }

    IcebergClient client() {
        return IcebergClient.of(request.request().getHeader("User-Agent"));
    }

    Name warehouse() {
        return Name.of(decode(prefix).split(Name.UNIT_SEPARATOR)).asImplied();
    }

    /// The namespace as the client knows it.
    Name levels() {
        return Name.split(decode(namespace), Name.UNIT_SEPARATOR);
    }

    Name namespaceName() {
        return warehouse().resolve(levels());
    }

    /// That of the table or view, of which a path has one.
    Name name() {
        return namespaceName().child(decode(table + view + genericTable));
    }

    Name nameOf(Namespace levels) {
        if (levels.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("Invalid namespace: it has no levels");
        }
        return warehouse().resolve(Name.of(levels.levels()));
    }

    Name nameOf(TableIdentifier identifier) {
        return nameOf(identifier.namespace()).child(identifier.name());
    }
}
