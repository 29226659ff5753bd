package io.monodon.api.iceberg;

import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.iceberg.IcebergCreation;
import io.monodon.tables.iceberg.IcebergEntries;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.ViewWarehouse;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class ViewResource {
    private static final Kind KIND = Kind.ICEBERG_VIEW;
    private static final String VIEWS = "/namespaces/{namespace}/views";
    private static final String VIEW = VIEWS + "/{view}";

    private final Replies replies;
    private final IcebergEntries entries;
    private final IcebergCreation creation;
    private final EntryRoutes common;

    ViewResource(Replies replies, IcebergEntries entries, IcebergCreation creation, IcebergCommits commits) {
        this.replies = replies;
        this.entries = entries;
        this.creation = creation;
        common = new EntryRoutes(KIND, replies, entries, commits);
    }

    @GET
    @Path(VIEWS)
    public RestResponse<byte[]> list(Call call) {
        return common.list(call);
    }

    @POST
    @Path(VIEWS)
    public RestResponse<byte[]> create(Call call, byte[] body) {
        return replies.change(
                call,
                body,
                caller -> Reply.loaded(creation.createView(
                        caller,
                        call.namespaceName(),
                        new ViewWarehouse(call.warehouse()).noteIn(IcebergJson.read(body, CreateViewRequest.class)))));
    }

    @POST
    @Path("/namespaces/{namespace}/register-view")
    public RestResponse<byte[]> register(Call call, byte[] body) {
        return replies.change(call, body, caller -> {
            var register = IcebergJson.read(body, RegisterViewRequest.class);
            Name name = call.namespaceName().child(register.name());
            return Reply.loaded(creation.register(caller, KIND, name, register.metadataLocation(), false));
        });
    }

    @GET
    @Path(VIEW)
    public RestResponse<byte[]> load(Call call) {
        return replies.read(call, caller -> Reply.loaded(entries.load(caller, KIND, call.name(), false)));
    }

    @HEAD
    @Path(VIEW)
    public RestResponse<byte[]> exists(Call call) {
        return common.exists(call);
    }

    @POST
    @Path(VIEW)
    public RestResponse<byte[]> replace(Call call, byte[] body) {
        return common.commit(call, body);
    }

    @DELETE
    @Path(VIEW)
    public RestResponse<byte[]> drop(Call call) {
        return replies.change(call, caller -> entries.drop(caller, KIND, call.name(), false));
    }

    @POST
    @Path("/views/rename")
    public RestResponse<byte[]> rename(Call call, byte[] body) {
        return common.rename(call, body);
    }
}
