package io.monodon.api.iceberg;

import io.monodon.access.CurrentCaller;
import io.monodon.base.MonodonException;
import io.monodon.tables.iceberg.StorageAccess;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.function.Supplier;
import org.apache.iceberg.rest.RESTUtil;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.RestResponse;

/// Honours the header by which a client asks for storage access along with a table.
@Singleton
record Delegation(StorageAccess access) {
    private static final Logger LOG = Logger.getLogger(Delegation.class);
    private static final String HEADER = "X-Iceberg-Access-Delegation";

    /// A reply that holds credentials has no ETag, since they expire while the table stays the same.
    Reply addTo(Reply loaded, Call call, String table) {
        RoutingContext request = call.request();
        String asked = String.join(",", request.request().headers().getAll(HEADER));
        if (asked.isEmpty() || loaded.status() != 200) {
            return loaded;
        }
        var wanted = new StorageAccess.Wanted(
                call.client(),
                asked.contains("vended-credentials"),
                asked.contains("remote-signing"),
                "v1/%s/namespaces/%s/tables/%s".formatted(call.prefix(), call.namespace(), table));
        byte[] json = access.addTo(loaded.body(), CurrentCaller.of(request), wanted);
        if (json.length == loaded.body().length) {
            return loaded;
        }
        request.response().putHeader("Cache-Control", "no-store");
        return Reply.ok(json);
    }

    /// For the reply to a creation, which has applied whatever happens now. This comes after the reply was recorded
    /// for its idempotency key, so that no credential is stored.
    RestResponse<byte[]> addTo(RestResponse<byte[]> created, Call call, Supplier<String> table) {
        if (created.getStatus() != 200 || !call.request().request().headers().contains(HEADER)) {
            return created;
        }
        try {
            return addTo(Reply.ok(created.getEntity()), call, RESTUtil.encodePathSegment(table.get()))
                    .toResponse();
        } catch (MonodonException e) {
            LOG.warnf("A new table's reply has no credentials: %s", e.getMessage());
            return created;
        }
    }
}
