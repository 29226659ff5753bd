package io.monodon.sql.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModels;
import io.monodon.sql.pool.Source;
import io.monodon.sql.query.References.Reference;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.JointReads;
import io.monodon.tables.read.TableSnapshot;
import io.monodon.tables.read.VersionName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/// Rewrites a query so that DuckDB reads nothing but the sources that it is handed.
final class Planner {
    private static final int DEEPEST_VIEWS = 16;
    private static final int MOST_TABLES = 256;

    /// A query, or that of a view in it, with the tables that it names.
    record Part(ParsedQuery query, List<TableUse> uses, Map<TableUse, Part> views) {}

    private final Session session;
    private final Relations relations;
    private final EmbeddingModels models;
    private final SequencedMap<TableUse, JointReads.Wanted> wanted = new LinkedHashMap<>();
    private final List<Plan.Read> reads = new ArrayList<>();
    private int named;

    Planner(Session session, Relations relations, EmbeddingModels models) {
        this.session = session;
        this.relations = relations;
        this.models = models;
    }

    Plan plan(SqlText query, Scope scope) {
        Part whole = admit(query, scope, 0);
        Iterator<TableSnapshot> snapshots =
                relations.open(List.copyOf(wanted.values())).iterator();
        var tables = new ArrayList<Plan.Table>();
        wanted.forEach((use, table) -> {
            TableSnapshot opened = snapshots.next();
            use.snapshot = table.isHead() ? session.headOf(table.permit()).orElse(opened) : opened;
            tables.add(new Plan.Table(table.permit(), use.snapshot, table.isHead() && use.changes == null));
        });
        return new Plan(session, rewrite(whole), tables, reads, new ColumnOrigins(whole, models));
    }

    private Part admit(SqlText text, Scope scope, int depth) {
        var part = new Part(new ParsedQuery(text, session), new ArrayList<>(), new HashMap<>());
        for (Reference reference : part.query.references.all) {
            if (reference.use() == References.Use.CALL || reference.use() == References.Use.SELECT) {
                continue;
            }
            if (++named > MOST_TABLES || depth > DEEPEST_VIEWS) {
                throw ErrorCode.LIMIT_EXCEEDED.error("The query passes the limit of %d tables, or of %d levels of views"
                        .formatted(MOST_TABLES, DEEPEST_VIEWS));
            }
            if (reference.use() == References.Use.CHANGES) {
                part.uses.add(admitChanges(reference, part.query, scope));
                continue;
            }
            boolean search = reference.use() == References.Use.SEARCH;
            SearchCall call = search ? new SearchCall(part.query, reference.node()) : null;
            Tokens.Range tokens = call != null ? call.call.range() : nameOf(reference.node(), part.query);
            Name name = call != null ? call.call.table() : new Name(References.path(reference.node()));
            Travel travel = call != null ? call.travel() : part.query.takeTravel(reference.node());
            var use = new TableUse(reference, name, tokens, relations.find(session.caller(), name, scope));
            part.uses.add(use);
            if (use.relation instanceof Relations.Stored(Permit permit)) {
                wanted.put(use, travel.of(permit));
            } else if (search || !travel.equals(Travel.NOW)) {
                throw part.query.tokens.mistake(
                        name + " is a view, which has no versions and cannot be searched", tokens.from());
            } else if (use.relation instanceof Relations.View view) {
                part.views.put(use, admit(view.query(), view.scope(), depth + 1));
            }
        }
        return part;
    }

    /// The statement counts as reading the version that the changes lead to.
    private TableUse admitChanges(Reference reference, ParsedQuery query, Scope scope) {
        var changes = new ChangesCall(query, reference.node());
        Name name = changes.call.table();
        var use = new TableUse(reference, name, changes.call.range(), relations.find(session.caller(), name, scope));
        if (!(use.relation instanceof Relations.Stored(Permit permit))) {
            throw query.tokens.mistake(name + " is a view, which has no versions", changes.call.start);
        }
        if (changes.endsAtMain() && session.headOf(permit).isPresent()) {
            throw query.tokens.mistake(
                    "changes cannot see a merge before it commits; compare the table with " + name
                            + " AT (VERSION => ...)",
                    changes.call.start);
        }
        use.changes = changes.open(relations, permit);
        VersionName to = use.changes.to();
        long version = requireNonNull(to.version());
        wanted.put(use, new JointReads.Wanted(permit, to.branch(), Pin.of(version == 0 ? null : version, null)));
        return use;
    }

    private static Tokens.Range nameOf(JsonNode table, ParsedQuery query) {
        int start = query.start(table);
        if (start < 0) {
            throw ErrorCode.INVALID_INPUT.error("A table is read only in a FROM clause");
        }
        Tokens tokens = query.tokens;
        if (tokens.get(start + 1).is(":")) {
            start += 2;
        }
        if (tokens.get(start).type() == Token.Type.STRING) {
            throw tokens.mistake("A statement reads the catalog's tables, and no files. Import the file first", start);
        }
        Tokens.Named name = tokens.name(start);
        if (!name.name().parts().equals(References.path(table))) {
            throw tokens.mistake("A table's name is expected, as in namespace.table", start);
        }
        return new Tokens.Range(start, name.end());
    }

    private SqlText rewrite(Part part) {
        ParsedQuery query = part.query;
        var columns = new ColumnUses(query, part.uses, List.copyOf(wanted.keySet()));
        Qualifiers.rewrite(query, part.uses);
        for (TableUse use : part.uses) {
            if (use.reference.use() != References.Use.SEARCH) {
                query.edits.replace(use.name, use.as(subquery(use, part, columns)));
            }
        }
        var calls = new OwnFunctions(query, session, models, columns);
        var nearest = new NearestRows(query, session, calls);
        Iterator<TableUse> searches = part.uses.stream()
                .filter(use -> use.reference.use() == References.Use.SEARCH)
                .iterator();
        for (Reference reference : query.references.all) {
            switch (reference.use()) {
                case TABLE, CHANGES -> {}
                case CALL ->
                    calls.rewrite(reference)
                            .ifPresent(
                                    distance -> NearestJoin.rewrite(distance, calls.otherOf(distance), query, session));
                case SELECT -> nearest.choose(reference.node());
                case SEARCH -> {
                    TableUse use = searches.next();
                    Source found = new SearchCall(query, reference.node()).source(use, models, session.execution());
                    query.edits.replace(use.name, use.as(read(use, found)));
                }
            }
        }
        return query.edits.render(query.tokens.all());
    }

    private String subquery(TableUse use, Part part, ColumnUses columns) {
        return switch (use.relation) {
            case Relations.Listed listed -> read(use, listed.source());
            case Relations.View _ -> "(" + rewrite(requireNonNull(part.views.get(use))) + ")";
            case Relations.Stored _
            when use.changes != null ->
                read(
                        use,
                        new ChangesSource(
                                use.changes,
                                columns.systemColumnsOf(use),
                                requireNonNull(use.snapshot).estimatedRows()));
            case Relations.Stored _ -> {
                var source = new TableSource(requireNonNull(use.snapshot), columns.systemColumnsOf(use));
                use.source = source;
                new SelectShape(use.reference.parent(), part.query)
                        .firstRowsOf(use)
                        .ifPresent(source::limit);
                yield read(use, source);
            }
        };
    }

    private String read(TableUse use, Source source) {
        reads.add(new Plan.Read(use.written.toString(), source));
        session.note(use, source);
        return session.inputs().add(source);
    }
}
