package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.monodon.access.Permit;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.json.JsonRows;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import io.monodon.sql.pool.Inputs;
import io.monodon.sql.pool.Lease;
import io.monodon.sql.pool.Source;
import io.monodon.sql.pool.SqlWorkers;
import io.monodon.sql.text.Edits;
import io.monodon.sql.text.Parameter;
import io.monodon.sql.text.Parameters;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import io.monodon.sql.wire.ParameterTypes;
import io.monodon.tables.read.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// What the queries of one statement share: a caller, parameters and a worker. One result is open at a time.
public final class Session implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int LARGEST_CONSTANT = 1 << 20;

    private final Caller caller;
    private final Scope scope;
    private final List<Parameter> parameters;
    private final Execution execution;
    private final SqlWorkers workers;
    private final Relations relations;
    private final EmbeddingModels models;
    private final Inputs inputs = new Inputs();
    private UnaryOperator<EmbeddingModel> embedding = model -> model;
    private final Map<UUID, Function<Permit, TableSnapshot>> heads = new HashMap<>();
    private @Nullable Lease lease;
    private boolean probing;
    private final List<Map.Entry<TableUse, Source>> sources = new ArrayList<>();

    /// Ends a statement at the query that has been bound.
    private static final class Probed extends RuntimeException {
        final transient ParameterTypes types;

        Probed(ParameterTypes types) {
            super(null, null, false, false);
            this.types = types;
        }
    }

    Session(
            Caller caller,
            Scope scope,
            List<Parameter> parameters,
            Execution execution,
            SqlWorkers workers,
            Relations relations,
            EmbeddingModels models) {
        this.caller = caller;
        this.scope = scope;
        this.parameters = new ArrayList<>(parameters);
        this.execution = execution;
        this.workers = workers;
        this.relations = relations;
        this.models = models;
    }

    public Caller caller() {
        return caller;
    }

    public Execution execution() {
        return execution;
    }

    public Name resolve(Name written) {
        return scope.resolve(written);
    }

    /// Checks a query, and opens its tables at one moment. Planning it again opens them anew.
    public Plan plan(SqlText query) {
        return new Planner(this, relations, models).plan(query, scope);
    }

    /// Waits for the worker now, which is otherwise taken when it is first needed.
    public void reserveWorker() {
        var _ = lease();
    }

    /// Has `embed` use what this gives in place of each model, in the queries that are planned from now on.
    public void embedWith(UnaryOperator<EmbeddingModel> replacement) {
        embedding = replacement;
    }

    /// Has the queries that are planned from now on read what `version` gives, in place of a table's newest version.
    public void readInstead(UUID table, Function<Permit, TableSnapshot> version) {
        heads.put(table, version);
    }

    Optional<TableSnapshot> headOf(Permit table) {
        return Optional.ofNullable(heads.get(table.entry().id())).map(version -> version.apply(table));
    }

    EmbeddingModel embedding(EmbeddingModel model) {
        return embedding.apply(model);
    }

    /// A query as it is stored. A name of several parts is read from the root there, so one that this session's scope
    /// reads otherwise is written out.
    public SqlText withFullNames(SqlText query) {
        var meant = new HashMap<Name, Name>();
        var _ = new Planner(this, relations, models)
                .plan(query, written -> meant.computeIfAbsent(written, scope::resolve));
        meant.entrySet()
                .removeIf(name ->
                        name.getKey().parts().size() == 1 || name.getKey().equals(name.getValue()));
        var tokens = new Tokens(query);
        var edits = new Edits(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            var written = Name.ROOT;
            for (int at = i; tokens.get(at).isName() && tokens.get(at - 1).is(".") == (at > i); at += 2) {
                written = written.child(tokens.get(at).value());
                Name full = meant.get(written);
                if (full != null && full.parts().size() == 1) {
                    throw tokens.mistake("A view names a table of the root only by its lone name", i);
                }
                if (full != null) {
                    edits.replace(new Tokens.Range(i, at + 1), Tokens.quote(full));
                    break;
                }
            }
        }
        return meant.isEmpty() ? query : edits.render(tokens.all());
    }

    /// The types of the parameters in the first query that a statement would run. It gets no further, so this suits
    /// a statement that changes nothing before it has read a query's rows.
    public Map<Integer, String> parameterTypes(Runnable statement) {
        probing = true;
        try {
            statement.run();
            return Map.of();
        } catch (Probed probed) {
            return probed.types.byNumber();
        } finally {
            probing = false;
        }
    }

    /// What the queries so far have asked of Lance tables.
    public List<Lookup> lookups() {
        return sources.stream()
                .flatMap(read -> Lookup.of(read.getKey(), read.getValue()).stream())
                .toList();
    }

    void note(TableUse use, Source source) {
        sources.add(Map.entry(use, source));
    }

    Inputs inputs() {
        return inputs;
    }

    Parameter parameter(Token placeholder) {
        return parameters.get(Integer.parseInt(placeholder.value()) - 1);
    }

    /// Returns its placeholder.
    String add(Parameter parameter) {
        parameters.add(parameter);
        return "$" + parameters.size();
    }

    byte[] parse(SqlText query) {
        return lease().parse(query);
    }

    /// @param query as the planner has written it
    Lease.Result run(SqlText query, long mostRows) {
        if (probing) {
            throw new Probed(lease().bind(query, inputs));
        }
        var tokens = new Tokens(query);
        var edits = new Edits(tokens);
        Parameters.namesIn(tokens)
                .forEach((position, number) ->
                        edits.replace(position, parameter(tokens.get(position)).sql("$" + number)));
        return lease().run(
                        edits.render(tokens.all()),
                        parameters.stream().map(Parameter::text).toList(),
                        inputs,
                        mostRows);
    }

    /// The value of an expression that the planner has written, as the search API would give it.
    JsonNode evaluate(SqlText expression) {
        SqlText query = SqlText.join("SELECT (SELECT ", expression, ") AS value");
        BatchStream all = run(query, Long.MAX_VALUE).rows();
        try (BatchStream rows = Batches.map(all, all.schema(), this::checkSmall)) {
            var json = new TokenBuffer(JSON, false);
            Uncheck.run(() -> JsonRows.write(rows, json));
            return Uncheck.<JsonNode>get(() -> JSON.readTree(json.asParser())).path("value");
        }
    }

    private Batch checkSmall(Batch value) {
        if (value.byteSize() > LARGEST_CONSTANT) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A constant of a search passes the limit of " + LARGEST_CONSTANT + " bytes");
        }
        return Batches.slice(value, 0, value.rowCount(), execution.allocator());
    }

    private Lease lease() {
        // A write that is tried again may have left a result before its end, which cost that worker.
        if (lease != null && !lease.isUsable()) {
            execution.cancellation().checkNow();
            close();
        }
        lease = lease == null ? workers.lease(caller.name(), execution) : lease;
        return lease;
    }

    @Override
    public void close() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }
}
