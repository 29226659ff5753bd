package io.monodon.sql.write;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.derive.view.Refresh;
import io.monodon.derived.DefinitionAccess;
import io.monodon.derived.MaterializedViews;
import io.monodon.jobs.Activity;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobJson;
import io.monodon.jobs.JobQueue;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.Tokens;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/// Runs CREATE and REFRESH MATERIALIZED VIEW, which wait for a job. They hold no worker meanwhile, as it may need one.
@Singleton
record ViewJobs(
        Gatekeeper gatekeeper,
        MaterializedViews views,
        JobQueue jobs,
        Activity activity,
        JobJson json,
        DefinitionAccess access,
        Removals removals) {
    private static final String AUTO_REFRESH = "auto_refresh";
    private static final String SDK_AUTO_REFRESH = "auto_refresh_enabled";
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(250);

    /// Reads what follows the view's name.
    long create(Creation creation, Cursor statement, Session session) {
        Map<String, String> options = statement.options(AUTO_REFRESH, SDK_AUTO_REFRESH);
        String auto = options.getOrDefault(AUTO_REFRESH, options.get(SDK_AUTO_REFRESH));
        if (auto != null && !Set.of("true", "false").contains(auto)) {
            throw statement.mistake(AUTO_REFRESH + " is true or false");
        }
        statement.expect("AS");
        Cursor query = statement.beforeClosing("WITH", "NO", "DATA").beforeClosing("WITH", "DATA");
        boolean withData = statement.isEmpty();
        boolean inFull = !CommonDialect.holds(new Tokens(query.text()));
        var definition = new MaterializedViews.Query(query.definition(), session::resolve, inFull);
        Permit permit = creation.admit(gatekeeper, session);
        if (creation.isDone(permit)) {
            return 0;
        }
        Caller caller = session.caller();
        if (!creation.replaces() || permit.find(Kind.LANCE_TABLE).isEmpty()) {
            var request = new MaterializedViews.Request(
                    caller, creation.name(), definition, withData, Boolean.parseBoolean(auto));
            UUID job = views.create(request, session.execution()).job();
            return job == null
                    ? 0
                    : await(job, session, failed -> {
                        removals.undo(caller, failed.entryId());
                        return "";
                    });
        }
        if (!withData) {
            throw statement.mistake("A view that is replaced is always refreshed");
        }
        UUID job = views.redefineAs(caller, creation.name(), definition);
        if (auto != null) {
            views.configure(caller, creation.name(), Boolean.parseBoolean(auto));
        }
        return await(
                job, session, _ -> ". The view keeps its rows, and has this query; change that with CREATE OR REPLACE");
    }

    /// Reads what follows `REFRESH`.
    long refresh(Cursor statement, Session session) {
        statement.expect("MATERIALIZED", "VIEW");
        Name name = session.resolve(statement.name());
        // The second form is that of LanceDB's SDK.
        boolean full = statement.accept("FULL") || statement.accept("WITH", "(", "full", "=", "true", ")");
        statement.expectEnd();
        return await(views.refresh(session.caller(), name, full, null), session, _ -> "");
    }

    /// Returns how many rows the job has written.
    ///
    /// @param onFailure gives the end of the message
    private long await(UUID id, Session session, Function<Job, String> onFailure) {
        // Jobs that wait for earlier requests, as erasures do, could otherwise take every slot that this one needs.
        activity.excuseRequest(session.caller());
        Job job;
        do {
            try {
                session.execution().cancellation().checkNow();
            } catch (MonodonException e) {
                throw e.code().error(e.getMessage() + ". The refresh goes on as job " + id, e);
            }
            job = jobs.await(id, BETWEEN_CHECKS)
                    .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error("The view has been dropped"));
        } while (job.isActive());
        if (job.state() == Job.State.DONE) {
            return job.result() == null
                    ? 0
                    : json.read(job.result(), Refresh.Result.class).rowsWritten();
        }
        Job.Failure failure = job.failure();
        if (job.state() == Job.State.CANCELLED || failure == null) {
            throw ErrorCode.CANCELLED.error("The refresh was cancelled");
        }
        throw failure.code()
                .error((access.showsFailure(session.caller(), job) ? failure.message() : "The refresh has failed")
                        + onFailure.apply(job));
    }
}
