package io.monodon.api.lance;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.http.ReplyStream;
import io.monodon.lance.query.Query;
import io.monodon.model.Body;
import io.monodon.querylog.QueryLog;
import io.monodon.tables.lance.Target;
import io.monodon.tables.read.LanceSnapshot;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/// Reading rows: queries, counts and plans.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class QueryResource {
    static final String ARROW_FILE = "application/vnd.apache.arrow.file";

    private final Work work;
    private final QueryLog log;

    QueryResource(Work work, QueryLog log) {
        this.log = log;
        this.work = work;
    }

    @POST
    @Path("table/{id}/query")
    public Object query(Call call) {
        Query query = QueryJson.decode(call.body());
        LanceSnapshot snapshot = open(call, call.body());
        return log.record(call.caller(), "lance", run -> {
            run.describe(snapshot, query);
            return work.run(
                    call,
                    execution -> send(
                            call,
                            run.count(Batches.readAhead(
                                    snapshot.query(query, execution).rows()))));
        });
    }

    /// Sends and closes a result. Clients of both dialects expect a file; one that reads as it goes can ask for a
    /// stream.
    static Response send(Call call, BatchStream result) {
        // A file has one dictionary a column, which the values of many appends can overflow.
        boolean stream = (call.isFromSdk() && hasDictionary(result.schema().getFields()))
                || call.header(HttpHeaders.ACCEPT)
                        .filter(Ipc.STREAM_TYPE::equals)
                        .isPresent();
        try (result) {
            return stream
                    ? ReplyStream.send(call.request(), 200, Ipc.STREAM_TYPE, output -> Ipc.writeStream(result, output))
                    : ReplyStream.send(call.request(), 200, ARROW_FILE, output -> Ipc.writeFile(result, output));
        }
    }

    private static boolean hasDictionary(List<Field> fields) {
        return fields.stream().anyMatch(field -> field.getDictionary() != null || hasDictionary(field.getChildren()));
    }

    @POST
    @Path("table/{id}/count_rows")
    public Object count(Call call) {
        LanceSnapshot snapshot = open(call, call.body());
        String filter = call.findText("predicate").orElse(null);
        return log.record(call.caller(), "lance", run -> {
            run.describeCount(snapshot, filter);
            return work.run(call, execution -> snapshot.count(filter, execution));
        });
    }

    @POST
    @Path("table/{id}/explain_plan")
    public Object explain(Call call) {
        Body query = call.body().object("query");
        LanceSnapshot snapshot = open(call, query);
        return work.run(call, execution -> snapshot.explain(QueryJson.decode(query), execution));
    }

    @POST
    @Path("table/{id}/analyze_plan")
    public Object analyze(Call call) {
        LanceSnapshot snapshot = open(call, call.body());
        return work.run(call, execution -> snapshot.analyze(QueryJson.decode(call.body()), execution));
    }

    private LanceSnapshot open(Call call, Body fields) {
        Target target = fields.findText("branch")
                .map(branch -> new Target(call.caller(), call.name(), branch))
                .orElseGet(call::target);
        return work.open(call, target, fields);
    }
}
