package io.monodon.api.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.iceberg.IcebergCreation;
import io.monodon.tables.iceberg.IcebergEntries;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.LoadReply;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.stream.Collectors;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequestParser;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class TableResource {
    private static final Logger METRICS = Logger.getLogger("io.monodon.iceberg.metrics");
    private static final Kind KIND = Kind.ICEBERG_TABLE;
    private static final String TABLES = "/namespaces/{namespace}/tables";
    private static final String TABLE = TABLES + "/{table}";

    private final Replies replies;
    private final IcebergEntries entries;
    private final IcebergCreation creation;
    private final IcebergCommits commits;
    private final Delegation delegation;
    private final EntryRoutes common;

    TableResource(
            Replies replies,
            IcebergEntries entries,
            IcebergCreation creation,
            IcebergCommits commits,
            Delegation delegation) {
        this.delegation = delegation;
        this.replies = replies;
        this.entries = entries;
        this.creation = creation;
        this.commits = commits;
        common = new EntryRoutes(KIND, replies, entries, commits);
    }

    @GET
    @Path(TABLES)
    public RestResponse<byte[]> list(Call call) {
        return common.list(call);
    }

    @POST
    @Path(TABLES)
    public RestResponse<byte[]> create(Call call, byte[] body) {
        RestResponse<byte[]> created = replies.change(
                call,
                body,
                caller -> Reply.loaded(creation.createTable(
                        caller, call.namespaceName(), IcebergJson.read(body, CreateTableRequest.class))));
        return delegation.addTo(
                created,
                call,
                () -> IcebergJson.read(body, CreateTableRequest.class).name());
    }

    @POST
    @Path("/namespaces/{namespace}/register")
    public RestResponse<byte[]> register(Call call, byte[] body) {
        RestResponse<byte[]> registered = replies.change(call, body, caller -> {
            var register = IcebergJson.read(body, RegisterTableRequest.class);
            Name name = call.namespaceName().child(register.name());
            return Reply.loaded(
                    creation.register(caller, KIND, name, register.metadataLocation(), register.overwrite()));
        });
        return delegation.addTo(
                registered,
                call,
                () -> IcebergJson.read(body, RegisterTableRequest.class).name());
    }

    @GET
    @Path(TABLE)
    public RestResponse<byte[]> load(Call call, @RestQuery @DefaultValue("all") String snapshots) {
        return replies.read(call, caller -> {
            boolean refsOnly = snapshots.equalsIgnoreCase("refs");
            if (!refsOnly && !snapshots.equalsIgnoreCase("all")) {
                throw ErrorCode.INVALID_INPUT.error("snapshots is 'all' or 'refs', not '" + snapshots + "'");
            }
            LoadReply loaded = entries.load(caller, KIND, call.name(), refsOnly);
            return delegation.addTo(Reply.loaded(loaded), call, call.table());
        });
    }

    @HEAD
    @Path(TABLE)
    public RestResponse<byte[]> exists(Call call) {
        return common.exists(call);
    }

    @POST
    @Path(TABLE)
    public RestResponse<byte[]> commit(Call call, byte[] body) {
        return common.commit(call, body);
    }

    @DELETE
    @Path(TABLE)
    public RestResponse<byte[]> drop(Call call, @RestQuery boolean purgeRequested) {
        return replies.change(call, caller -> entries.drop(caller, KIND, call.name(), purgeRequested));
    }

    @POST
    @Path(TABLE + "/unregister")
    public RestResponse<byte[]> unregister(Call call) {
        return replies.change(
                call,
                new byte[0],
                caller -> Reply.ok(entries.unregister(caller, call.name()).json()));
    }

    @POST
    @Path(TABLE + "/metrics")
    public RestResponse<byte[]> reportMetrics(Call call, byte[] body) {
        return replies.read(call, caller -> {
            var report = IcebergJson.read(body, ReportMetricsRequest.class);
            entries.checkExists(caller, KIND, call.name());
            if (METRICS.isDebugEnabled()) {
                METRICS.debug(ReportMetricsRequestParser.toJson(report));
            }
            return Reply.NO_CONTENT;
        });
    }

    @POST
    @Path("/tables/rename")
    public RestResponse<byte[]> rename(Call call, byte[] body) {
        return common.rename(call, body);
    }

    @POST
    @Path("/transactions/commit")
    public RestResponse<byte[]> commitTransaction(Call call, byte[] body) {
        return replies.change(call, body, caller -> {
            var _ = commits.commit(
                    caller,
                    KIND,
                    IcebergJson.read(body, CommitTransactionRequest.class).tableChanges().stream()
                            .collect(Collectors.groupingBy(change -> call.nameOf(change.identifier()))));
            return Reply.NO_CONTENT;
        });
    }
}
