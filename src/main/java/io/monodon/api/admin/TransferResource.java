package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.arrow.BatchStream;
import io.monodon.base.MemoryBudget;
import io.monodon.http.ReplyStream;
import io.monodon.http.Requests;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableReads;
import io.monodon.transfer.FileFormat;
import io.monodon.transfer.ImportOptions;
import io.monodon.transfer.Imports;
import io.monodon.transfer.RowOutput;
import io.monodon.transfer.VectorColumns;
import io.monodon.transfer.csv.CsvOptions;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Files into Lance tables, and out of them.
@Path("/api/v1/tables/{id}")
@RunOnVirtualThread
public final class TransferResource {
    private final CurrentCaller caller;
    private final Imports imports;
    private final TableReads reads;
    private final MemoryBudget budget;

    TransferResource(CurrentCaller caller, Imports imports, TableReads reads, MemoryBudget budget) {
        this.caller = caller;
        this.imports = imports;
        this.reads = reads;
        this.budget = budget;
    }

    public record Download(
            FileFormat format,
            @Nullable Long version,
            @Nullable String tag,
            @Nullable String branch,
            @Nullable List<String> columns,
            @Nullable String filter) {}

    @POST
    @Path("import")
    @Produces(MediaType.APPLICATION_JSON)
    public Imports.Imported importFiles(
            @RestPath Name id,
            @RestQuery @Nullable String name,
            @RestQuery @Nullable FileFormat format,
            @RestQuery @DefaultValue("create") Imports.Mode mode,
            @RestQuery Set<String> vector,
            @RestQuery List<String> rename,
            @RestQuery List<String> type,
            @RestQuery Set<String> exclude,
            @RestQuery @Nullable String separator,
            @RestQuery @Nullable Integer header,
            @RestQuery @Nullable String encoding,
            @RestQuery CsvOptions.@Nullable Decimal decimal,
            @RestQuery CsvOptions.@Nullable DateOrder dates,
            @RestQuery("null") Set<String> nulls,
            InputStream body,
            RoutingContext request) {
        var options = new ImportOptions(
                format,
                new VectorColumns(vector),
                ImportOptions.pairs("rename", rename),
                ImportOptions.pairs("type", type),
                exclude,
                new CsvOptions(separator, header, encoding, decimal, dates, nulls));
        var wanted = new Imports.Request(caller.get(), id, mode, name, options);
        return budget.run(
                caller.get().name(), Requests.cancellation(request), execution -> imports.run(wanted, body, execution));
    }

    @POST
    @Path("download")
    public Response download(@RestPath Name id, @Nullable Download body, RoutingContext request) {
        Download asked = AdminJson.given(body);
        LanceSnapshot snapshot = reads.openLance(
                caller.admitUnderRules(Action.READ, id), asked.branch(), Pin.of(asked.version(), asked.tag()));
        request.response().putHeader("x-monodon-version", Long.toString(snapshot.version()));
        return budget.run(caller.get().name(), Requests.cancellation(request), execution -> {
            try (BatchStream rows = snapshot.scan(asked.columns(), asked.filter(), Long.MAX_VALUE, execution)) {
                return ReplyStream.send(
                        request,
                        200,
                        asked.format().mediaType(),
                        output -> RowOutput.write(rows, asked.format(), output));
            }
        });
    }
}
