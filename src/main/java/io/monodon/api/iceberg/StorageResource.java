package io.monodon.api.iceberg;

import io.monodon.catalog.Signing;
import io.monodon.storage.StorageProvider;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.StorageAccess;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Map;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/// Storage access for clients that have no credentials of their own.
@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class StorageResource {
    private static final String TABLE = "/namespaces/{namespace}/tables/{table}";

    private final Replies replies;
    private final StorageAccess access;
    private final Signing signing;

    StorageResource(Replies replies, StorageAccess access, Signing signing) {
        this.replies = replies;
        this.access = access;
        this.signing = signing;
    }

    @GET
    @Path(TABLE + "/credentials")
    public RestResponse<byte[]> credentials(Call call, @RestQuery @Nullable String location) {
        call.request().response().putHeader("Cache-Control", "no-store");
        return replies.read(
                call, caller -> Reply.of(Map.of("storage-credentials", access.refresh(caller, call.name(), location))));
    }

    /// The request's own location decides which table's grants apply.
    @POST
    @Path(TABLE + "/sign")
    public RestResponse<byte[]> sign(Call call, byte[] body) {
        call.request().response().putHeader("Cache-Control", "no-cache");
        return replies.read(call, caller -> {
            var asked = IcebergJson.read(body, RemoteSignRequest.class);
            StorageProvider.Request signed = signing.sign(
                    caller,
                    call.name(),
                    new StorageProvider.Request(asked.method(), asked.uri(), asked.headers(), asked.body()));
            return Reply.of(Map.of("uri", signed.uri().toString(), "headers", signed.headers()));
        });
    }
}
