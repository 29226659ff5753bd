package io.monodon.changes;

import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.derive.merge.MergeReport;
import io.monodon.derive.source.SourceVersion;
import io.monodon.sql.pool.SqlWorkers;
import io.monodon.sql.query.Scope;
import io.monodon.sql.query.Sessions;
import io.monodon.sql.text.Parameters;
import io.monodon.tables.read.UncommittedReads;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/// Runs the SQL checks of a merge. A check passes if its query gives no row. It reads with the grants of who asked, and
/// finds the table as the merge would leave it.
@Singleton
record MergeChecks(Sessions sessions, SqlWorkers workers, UncommittedReads uncommitted) {
    private static final int MOST = 32;

    static void checkForm(List<String> checks) {
        if (checks.size() > MOST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The merge passes the limit of " + MOST + " checks");
        }
        checks.forEach(Parameters.NONE::number);
    }

    /// @param table to read
    List<MergeReport.FailedCheck> run(Permit table, SourceVersion merged, List<String> checks, Execution execution) {
        var failed = new ArrayList<MergeReport.FailedCheck>();
        for (int i = 0; i < checks.size(); i++) {
            try {
                if (givesRows(table, merged, checks.get(i), execution)) {
                    failed.add(new MergeReport.FailedCheck(i + 1, "gave rows"));
                }
            } catch (MonodonException e) {
                throw e.code().error("Check " + (i + 1) + " could not run: " + e.getMessage(), e);
            }
        }
        return failed;
    }

    private boolean givesRows(Permit table, SourceVersion merged, String check, Execution execution) {
        var timed = new Execution(
                execution.allocator(),
                execution.cancellation().within(workers.limits().timeout()));
        return sessions.open(table.caller(), Scope.of(table.name().parent()), List.of(), timed, session -> {
            session.readInstead(table.entry().id(), permit -> uncommitted.open(permit, merged));
            var count = new AtomicLong();
            try (BatchStream rows =
                    session.plan(Parameters.NONE.number(check).text()).rows(1)) {
                Batches.forEach(rows, batch -> count.addAndGet(batch.rowCount()));
            }
            return count.get() > 0;
        });
    }
}
