package io.monodon.api.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.monodon.access.CurrentCaller;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.json.JsonRows;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.catalog.BytesWritten;
import io.monodon.http.Requests;
import io.monodon.model.Action;
import io.monodon.model.Inspection;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Subject;
import io.monodon.model.TableOverview;
import io.monodon.tables.iceberg.IcebergInspection;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceInspection;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.IcebergSnapshot;
import io.monodon.tables.read.TableReads;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Describes Lance and Iceberg tables in one form.
@Path("/api/v1/tables/{id}")
@RunOnVirtualThread
public final class OverviewResource {
    private static final int MOST_PREVIEWED = 100;

    private final CurrentCaller caller;
    private final LanceTables lance;
    private final IcebergTables iceberg;
    private final BytesWritten written;
    private final TableReads reads;
    private final MemoryBudget budget;

    OverviewResource(
            CurrentCaller caller,
            LanceTables lance,
            IcebergTables iceberg,
            BytesWritten written,
            TableReads reads,
            MemoryBudget budget) {
        this.written = written;
        this.caller = caller;
        this.lance = lance;
        this.iceberg = iceberg;
        this.reads = reads;
        this.budget = budget;
    }

    public record Description(@JsonUnwrapped TableOverview overview, BytesWritten.@Nullable Totals bytesWritten) {}

    @GET
    public Description describe(
            @RestPath Name id, @RestQuery @Nullable String branch, @RestQuery @Nullable Subject as) {
        Permit permit = caller.admitUnderRules(Action.DESCRIBE, id, as);
        TableOverview overview = inspect(permit, branch).overview();
        return permit.isRestricted()
                ? new Description(overview.withoutFigures(), null)
                : new Description(overview, written.of(permit).orElse(null));
    }

    @GET
    @Path("history")
    public Page<TableOverview.Version> history(
            @RestPath Name id,
            @RestQuery @Nullable String branch,
            @RestQuery @Nullable Long after,
            @RestQuery @DefaultValue("100") int limit) {
        Permit permit = caller.admitUnderRules(Action.DESCRIBE, id);
        Inspection table = inspect(permit, branch);
        return Page.of(
                limit,
                count -> table.history(after, count).stream()
                        .map(version -> permit.isRestricted() ? version.withoutFigures() : version)
                        .toList(),
                TableOverview.Version::version);
    }

    /// Iceberg's are in its manifests, which are among the table's files.
    @GET
    @Path("fragments")
    public Page<TableOverview.Fragment> fragments(
            @RestPath Name id,
            @RestQuery @Nullable String branch,
            @RestQuery @DefaultValue("0") long after,
            @RestQuery @DefaultValue("100") int limit) {
        Inspection table = inspect(caller.admit(Action.READ, id), branch);
        if (after < 0) {
            throw ErrorCode.INVALID_INPUT.error("'after' must be the 'next' of the page before");
        }
        return Page.of(limit, count -> table.fragments(after, count), _ -> Long.toString(after + limit));
    }

    public record Preview(List<SearchResource.Column> columns, TokenBuffer rows) {}

    @GET
    @Path("preview")
    public Preview preview(
            @RestPath Name id,
            @RestQuery @Nullable Long version,
            @RestQuery @DefaultValue("25") int limit,
            @RestQuery @Nullable Subject as,
            RoutingContext request) {
        IcebergSnapshot table = reads.openIceberg(caller.admitUnderRules(Action.READ, id, as), Pin.of(version, null));
        Page.checkLimit(limit, MOST_PREVIEWED);
        List<SearchResource.Column> columns = table.columns().stream()
                .map(column ->
                        new SearchResource.Column(column.name(), column.type().toString()))
                .toList();
        return budget.run(caller.get().name(), Requests.cancellation(request), execution -> {
            try (BatchStream rows = table.scan(null, null, limit, execution)) {
                var json = new TokenBuffer(null, false);
                json.writeStartArray();
                JsonRows.write(rows, json);
                json.writeEndArray();
                return new Preview(columns, json);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private Inspection inspect(Permit permit, @Nullable String branch) {
        return permit.entry().kind() == Kind.ICEBERG_TABLE
                ? new IcebergInspection(iceberg.open(permit), branch)
                : new LanceInspection(lance.open(permit, branch));
    }
}
