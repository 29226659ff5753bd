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
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.Encoded;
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
import org.jboss.resteasy.reactive.RestPath;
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
    public RestResponse<byte[]> list(
            RoutingContext request, @Encoded @RestPath String prefix, @Encoded @RestPath String namespace) {
        return common.list(request, prefix, namespace);
    }

    @POST
    @Path(TABLES)
    public RestResponse<byte[]> create(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            byte[] body) {
        RestResponse<byte[]> created = replies.change(
                request,
                body,
                caller -> Reply.loaded(creation.createTable(
                        caller, Names.namespace(prefix, namespace), IcebergJson.read(body, CreateTableRequest.class))));
        return delegation.addTo(
                created,
                request,
                prefix,
                namespace,
                () -> IcebergJson.read(body, CreateTableRequest.class).name());
    }

    @POST
    @Path("/namespaces/{namespace}/register")
    public RestResponse<byte[]> register(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            byte[] body) {
        RestResponse<byte[]> registered = replies.change(request, body, caller -> {
            var register = IcebergJson.read(body, RegisterTableRequest.class);
            Name name = Names.namespace(prefix, namespace).child(register.name());
            return Reply.loaded(
                    creation.register(caller, KIND, name, register.metadataLocation(), register.overwrite()));
        });
        return delegation.addTo(
                registered,
                request,
                prefix,
                namespace,
                () -> IcebergJson.read(body, RegisterTableRequest.class).name());
    }

    @GET
    @Path(TABLE)
    public RestResponse<byte[]> load(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            @RestQuery @DefaultValue("all") String snapshots) {
        return replies.read(request, caller -> {
            boolean refsOnly = snapshots.equalsIgnoreCase("refs");
            if (!refsOnly && !snapshots.equalsIgnoreCase("all")) {
                throw ErrorCode.INVALID_INPUT.error("snapshots is 'all' or 'refs', not '" + snapshots + "'");
            }
            LoadReply loaded = entries.load(caller, KIND, Names.entry(prefix, namespace, table), refsOnly);
            return delegation.addTo(Reply.loaded(loaded), request, prefix, namespace, table);
        });
    }

    @HEAD
    @Path(TABLE)
    public RestResponse<byte[]> exists(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table) {
        return common.exists(request, prefix, namespace, table);
    }

    @POST
    @Path(TABLE)
    public RestResponse<byte[]> commit(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            byte[] body) {
        return common.commit(request, prefix, namespace, table, body);
    }

    @DELETE
    @Path(TABLE)
    public RestResponse<byte[]> drop(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            @RestQuery boolean purgeRequested) {
        return replies.change(
                request, caller -> entries.drop(caller, KIND, Names.entry(prefix, namespace, table), purgeRequested));
    }

    @POST
    @Path(TABLE + "/unregister")
    public RestResponse<byte[]> unregister(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table) {
        return replies.change(
                request,
                new byte[0],
                caller -> Reply.ok(entries.unregister(caller, Names.entry(prefix, namespace, table))
                        .json()));
    }

    @POST
    @Path(TABLE + "/metrics")
    public RestResponse<byte[]> reportMetrics(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            byte[] body) {
        return replies.read(request, caller -> {
            var report = IcebergJson.read(body, ReportMetricsRequest.class);
            entries.checkExists(caller, KIND, Names.entry(prefix, namespace, table));
            if (METRICS.isDebugEnabled()) {
                METRICS.debug(ReportMetricsRequestParser.toJson(report));
            }
            return Reply.NO_CONTENT;
        });
    }

    @POST
    @Path("/tables/rename")
    public RestResponse<byte[]> rename(RoutingContext request, @Encoded @RestPath String prefix, byte[] body) {
        return common.rename(request, prefix, body);
    }

    @POST
    @Path("/transactions/commit")
    public RestResponse<byte[]> commitTransaction(
            RoutingContext request, @Encoded @RestPath String prefix, byte[] body) {
        return replies.change(request, body, caller -> {
            var _ = commits.commit(
                    caller,
                    KIND,
                    IcebergJson.read(body, CommitTransactionRequest.class).tableChanges().stream()
                            .collect(Collectors.groupingBy(change -> Names.entry(prefix, change.identifier()))));
            return Reply.NO_CONTENT;
        });
    }
}
