package io.monodon.sql.query;

import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.model.Caller;
import io.monodon.models.EmbeddingModels;
import io.monodon.sql.pool.SqlWorkers;
import io.monodon.sql.text.Parameter;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;

/// Makes a [Session] for a statement.
@Singleton
public record Sessions(SqlWorkers workers, MemoryBudget budget, Relations relations, EmbeddingModels models) {
    /// Admits a request to memory, and then does as the other.
    public <T> T open(
            Caller caller,
            Scope scope,
            List<Parameter> parameters,
            Cancellation cancellation,
            Function<Session, T> work) {
        return budget.run(caller.name(), cancellation, execution -> open(caller, scope, parameters, execution, work));
    }

    /// @param parameters those of [Parameters#number]
    public <T> T open(
            Caller caller, Scope scope, List<Parameter> parameters, Execution execution, Function<Session, T> work) {
        try (var session = new Session(caller, scope, parameters, execution, workers, relations, models)) {
            return work.apply(session);
        }
    }
}
