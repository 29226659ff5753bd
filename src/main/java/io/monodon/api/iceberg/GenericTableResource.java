package io.monodon.api.iceberg;

import io.monodon.tables.iceberg.GenericTable;
import io.monodon.tables.iceberg.GenericTables;
import io.monodon.tables.iceberg.IcebergJson;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Map;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/iceberg/polaris/v1/{prefix}/namespaces/{namespace}/generic-tables")
@RunOnVirtualThread
public final class GenericTableResource {
    private final Replies replies;
    private final GenericTables tables;

    GenericTableResource(Replies replies, GenericTables tables) {
        this.replies = replies;
        this.tables = tables;
    }

    @GET
    public RestResponse<byte[]> list(Call call) {
        return replies.read(
                call,
                caller -> Listing.of(
                                call.request(),
                                (after, limit) -> tables.list(caller, call.namespaceName(), after, limit))
                        .asIdentifiers(call.levels()));
    }

    @POST
    public RestResponse<byte[]> create(Call call, byte[] body) {
        return replies.change(
                call,
                body,
                caller -> describe(
                        tables.create(caller, call.namespaceName(), IcebergJson.read(body, GenericTable.class))));
    }

    @GET
    @Path("/{generic-table}")
    public RestResponse<byte[]> load(Call call) {
        return replies.read(call, caller -> describe(tables.load(caller, call.name())));
    }

    @DELETE
    @Path("/{generic-table}")
    public RestResponse<byte[]> drop(Call call) {
        return replies.change(call, caller -> tables.drop(caller, call.name()));
    }

    private static Reply describe(GenericTable table) {
        return Reply.of(Map.of("table", table));
    }
}
