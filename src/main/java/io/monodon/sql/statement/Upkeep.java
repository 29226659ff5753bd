package io.monodon.sql.statement;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.jobs.JobQueue;
import io.monodon.maintenance.Maintenance;
import io.monodon.maintenance.Policy;
import io.monodon.maintenance.Step;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.sql.catalog.RowStreams;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.Tokens;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/// `OPTIMIZE`, `VACUUM` and `PREWARM`, in the forms of LanceDB's SDK. Each gives the id of a job.
@Singleton
record Upkeep(Gatekeeper gatekeeper, Maintenance maintenance, JobQueue jobs) {
    private static final Schema JOB = RowStreams.texts("job_id");
    private static final Schema PREWARMED =
            new Schema(List.of(JOB.getFields().getFirst(), Fields.named(Types.UNSIGNED_BIGINT, "table_version")));

    private record Prewarmed(long tableVersion, long rows) {}

    /// Empty if it is another kind of statement.
    ///
    /// @param onlyColumns whether to give the result's columns, and do nothing
    Optional<BatchStream> run(Tokens tokens, Session session, boolean onlyColumns) {
        boolean prewarms = tokens.are(0, "PREWARM");
        if (!prewarms && !tokens.are(0, "OPTIMIZE") && !tokens.are(0, "VACUUM")) {
            return Optional.empty();
        }
        if (onlyColumns) {
            return Optional.of(Batches.stream(prewarms ? PREWARMED : JOB, List.of()));
        }
        if (prewarms) {
            return Optional.of(prewarm(tokens, session));
        }
        Tokens.Named table = tokens.name(1);
        Permit permit = gatekeeper.admit(session.caller(), Action.WRITE, session.resolve(table.name()));
        UUID job =
                tokens.are(0, "OPTIMIZE") ? optimize(permit, tokens, table.end()) : vacuum(permit, tokens, table.end());
        return Optional.of(RowStreams.of(JOB, Stream.of(List.of(job.toString())), session.execution()));
    }

    private UUID optimize(Permit table, Tokens tokens, int at) {
        boolean onlyData = tokens.are(at, "REWRITE", "DATA");
        // The last two tune another engine's memory, and change no result.
        Clauses.Options options = Clauses.options(
                tokens, onlyData ? at + 2 : at, "target_rows_per_fragment", "io_buffer_size", "batch_size");
        Clauses.checkEnd(tokens, options.end());
        Long rows = options.values().get("target_rows_per_fragment");
        Step second = table.entry().kind() == Kind.LANCE_TABLE ? Step.UPDATE_INDEXES : Step.REWRITE_MANIFESTS;
        return maintenance.ask(
                table,
                onlyData ? Set.of(Step.COMPACT) : Set.of(Step.COMPACT, second),
                rows == null ? null : new Policy(null, null, null, null, null, (int) Math.min(rows, Integer.MAX_VALUE)),
                false);
    }

    private UUID vacuum(Permit table, Tokens tokens, int at) {
        Clauses.Options options = Clauses.options(tokens, at, "min_age_seconds");
        Clauses.checkEnd(tokens, options.end());
        Long seconds = options.values().get("min_age_seconds");
        // The job's spec always has the age, since the SDK is told it.
        Duration age = seconds == null ? maintenance.policyOf(table).keepFor() : Duration.ofSeconds(seconds);
        return maintenance.ask(
                table, Set.of(Step.EXPIRE_VERSIONS), new Policy(null, null, age, null, null, null), false);
    }

    /// Reads the query's rows, which brings their files into this replica's caches. Its job is done when it returns.
    private BatchStream prewarm(Tokens tokens, Session session) {
        int as = Clauses.options(tokens, 1, "concurrency").end();
        if (!tokens.are(as, "AS")) {
            throw tokens.mistake("AS and a query are expected", as);
        }
        Plan plan = session.plan(tokens.text(new Tokens.Range(as + 1, tokens.size())));
        if (plan.tables().size() != 1) {
            throw tokens.mistake("PREWARM takes a query of one table", as + 1);
        }
        var count = new AtomicLong();
        try (BatchStream rows = plan.rows()) {
            Batches.forEach(rows, batch -> count.addAndGet(batch.rowCount()));
        }
        Plan.Table table = plan.tables().getFirst();
        long version = table.snapshot().version();
        UUID job = jobs.note(
                table.permit().entry().id(), "prewarm", session.caller(), new Prewarmed(version, count.get()));
        return RowStreams.of(PREWARMED, Stream.of(List.of(job.toString(), version)), session.execution());
    }
}
