package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.view.ViewPlan;
import io.monodon.lance.expr.parse.Lexer;
import io.monodon.lance.expr.parse.Select;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModels;
import io.monodon.sql.query.Scope;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.TableReads;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Ties a view's query to its sources. It is incremental if it has the form for that.
@Singleton
record ViewQueries(
        Gatekeeper gatekeeper, TableReads reads, EmbeddingModels models, JobSupport support, FullViews fullViews) {
    private static final int LONGEST_QUERY = 1 << 20;

    /// @param view has only the query and its sources
    record Bound(ViewDefinition view, Schema columns) {}

    Bound bind(Caller caller, MaterializedViews.Query query) {
        if (query.sql().length() > LONGEST_QUERY || !Name.isStorable(query.sql())) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A view's query has at most " + LONGEST_QUERY + " characters, and none is NUL");
        }
        Permit source = query.inFull() ? null : onlySource(caller, query);
        if (source == null) {
            return inFull(caller, query.sql(), query.scope());
        }
        if (source.isRestricted()) {
            // An incremental refresh reads the source's files, which know nothing of rules.
            return inFull(caller, withDoubleQuotes(query.sql()), query.scope());
        }
        try {
            return incremental(source, query.sql());
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.INVALID_INPUT, ErrorCode.COLUMN_NOT_FOUND);
            try {
                return inFull(caller, query.sql(), query.scope());
            } catch (MonodonException other) {
                throw other.code() == ErrorCode.INVALID_INPUT ? e : other;
            }
        }
    }

    /// DuckDB has no backticks.
    private static String withDoubleQuotes(String sql) {
        var spelled = new StringBuilder();
        int copied = 0;
        for (var lexer = new Lexer(sql); lexer.token() != Lexer.Token.END; ) {
            if (lexer.token() == Lexer.Token.QUOTED_NAME) {
                spelled.append(sql, copied, lexer.position());
                copied = lexer.end();
                spelled.append(Tokens.quote(lexer.take()));
            } else {
                var _ = lexer.take();
            }
        }
        return spelled.append(sql, copied, sql.length()).toString();
    }

    /// A view's own query, with its sources' columns and its models as they are now.
    Bound bindAgain(Caller caller, ViewDefinition view) {
        return view.isIncremental()
                ? incremental(support.admitSource(caller, view.sourceId), view.query)
                : inFull(caller, view.query, fullViews.scopeOf(view, caller));
    }

    /// Null unless the query has the incremental form.
    private @Nullable Permit onlySource(Caller caller, MaterializedViews.Query query) {
        Name written;
        try {
            written = new Name(Select.parse(query.sql()).table());
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.INVALID_INPUT);
            return null;
        }
        Permit source =
                gatekeeper.underRules().admit(caller, Action.READ, query.scope().resolve(written));
        return source.find(Kind.ICEBERG_VIEW).isPresent() ? null : source;
    }

    private Bound incremental(Permit source, String query) {
        SourceVersion rows = reads.open(source, Pin.orNewest(null)).source();
        var view = new ViewDefinition();
        view.query = ViewPlan.spellOut(query, rows);
        view.sourceId = source.entry().id();
        return new Bound(view, ViewPlan.of(view.query, rows, models).schema(0));
    }

    private Bound inFull(Caller caller, String query, Scope scope) {
        var view = new ViewDefinition();
        view.query = query;
        return new Bound(view, fullViews.bind(view, caller, scope));
    }

    static void checkNoCycle(ViewDefinition view) {
        var seen = new HashSet<UUID>();
        for (var waiting = new ArrayDeque<>(List.of(view)); !waiting.isEmpty(); ) {
            for (UUID source : waiting.pop().allSources()) {
                if (view.entryId.equals(source)) {
                    throw ErrorCode.INVALID_INPUT.error("A view cannot be made from itself, or from a view of it");
                }
                if (source != null && seen.add(source)) {
                    ViewDefinition.of(source).ifPresent(waiting::add);
                }
            }
        }
    }
}
