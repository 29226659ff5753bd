package io.monodon.api.iceberg;

import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.rest.RESTUtil;

/// Lets each route be declared once, with a prefix. A request without one is sent on with the prefix of the root.
@Singleton
final class Prefixes {
    /// What follows the prefix, and so cannot be one as it stands.
    private static final Set<String> COLLECTIONS = Set.of("namespaces", "tables", "views", "transactions");

    private static final Pattern UNPREFIXED =
            Pattern.compile("/iceberg(?:/polaris)?/v1/(?=(?:" + String.join("|", COLLECTIONS) + ")(?:/|$))");
    /// Polaris's clients add this to the address that they are given.
    private static final Pattern POLARIS_BASE = Pattern.compile("(?:/iceberg)?/api/catalog(?=/)");

    private static final int BEFORE_AUTHENTICATION = -10;

    static String of(String warehouse) {
        boolean isRoute = COLLECTIONS.contains(warehouse) || warehouse.equals("config");
        return RESTUtil.encodePathSegment(warehouse) + (isRoute ? Call.ENCODED_SEPARATOR : "");
    }

    void install(@Observes Router router) {
        router.route("/iceberg/*").order(BEFORE_AUTHENTICATION).handler(Prefixes::complete);
        router.route("/api/catalog/*").order(BEFORE_AUTHENTICATION).handler(Prefixes::complete);
    }

    private static void complete(RoutingContext context) {
        String uri = context.request().uri();
        Matcher base = POLARIS_BASE.matcher(uri);
        Matcher start = UNPREFIXED.matcher(context.request().path());
        if (base.lookingAt()) {
            context.reroute("/iceberg" + uri.substring(base.end()));
        } else if (start.lookingAt() && uri.startsWith(start.group())) {
            context.reroute(start.group() + Call.ENCODED_SEPARATOR + "/" + uri.substring(start.end()));
        } else {
            context.next();
        }
    }
}
