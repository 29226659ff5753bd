package io.monodon.sql.statement;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.derived.MaterializedViews;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.catalog.Descriptions;
import io.monodon.sql.catalog.InformationSchema;
import io.monodon.sql.catalog.NameFilter;
import io.monodon.sql.catalog.RowStreams;
import io.monodon.sql.catalog.SqlTypes;
import io.monodon.sql.catalog.VisibleNames;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.lance.SchemaJson;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// `SHOW` and `DESCRIBE` of what the catalog holds. They need no worker, and only the right to describe.
@Singleton
record Show(
        Gatekeeper gatekeeper,
        VisibleNames names,
        Descriptions descriptions,
        InformationSchema information,
        MaterializedViews views) {
    /// LanceDB's SDK finds these in a schema's metadata.
    private static final String NEXT_PAGE = "lancedb.next_page_token";

    private static final String VIEW_DATABASE = "lancedb::view::default_db";
    private static final String VIEW_NAMESPACE = "lancedb::view::default_namespace";

    private static final Schema NAMES = RowStreams.texts("name");

    /// Empty if it is another kind of statement, such as a `DESCRIBE` of a query.
    Optional<BatchStream> run(Tokens tokens, Session session) {
        if (tokens.are(0, "SHOW")) {
            return Optional.of(show(tokens, session));
        }
        if (!tokens.are(0, "DESCRIBE") && !tokens.are(0, "DESC")) {
            return Optional.empty();
        }
        if (tokens.are(1, "MATERIALIZED", "VIEW")) {
            Name name = session.resolve(last(tokens, 3));
            // The SDK describes a view to open it, and parses the query.
            String query = Objects.requireNonNullElse(
                    views.describe(session.caller(), name).query(), "SELECT * FROM undisclosed");
            return Optional.of(RowStreams.of(
                    RowStreams.texts("name", "query"), Stream.of(List.of(name.last(), query)), session.execution()));
        }
        if (tokens.are(1, "VIEW") && tokens.get(2).isName()) {
            return Optional.of(describeView(admit(last(tokens, 2), session), session));
        }
        int start = tokens.are(1, "TABLE") ? 2 : 1;
        if (!tokens.get(start).isName() || tokens.name(start).end() < tokens.size()) {
            return Optional.empty();
        }
        Name written = tokens.name(start).name();
        List<Field> columns = information
                .find(session.caller(), written)
                .map(source -> source.schema().getFields())
                .orElseGet(() -> descriptions.columns(admit(written, session)));
        return Optional.of(RowStreams.of(
                RowStreams.texts("column_name", "column_type", "null", "key", "default", "extra"),
                columns.stream()
                        .map(column -> Arrays.asList(
                                column.getName(),
                                SqlTypes.nameOf(column),
                                column.isNullable() ? "YES" : "NO",
                                null,
                                null,
                                null)),
                session.execution()));
    }

    private Permit admit(Name written, Session session) {
        return gatekeeper.underRules().admit(session.caller(), Action.DESCRIBE, session.resolve(written));
    }

    private static Name last(Tokens tokens, int position) {
        Tokens.Named named = tokens.name(position);
        Clauses.checkEnd(tokens, named.end());
        return named.name();
    }

    private BatchStream describeView(Permit permit, Session session) {
        Descriptions.View view = descriptions.view(permit);
        List<String> place = view.namespace().parts();
        var schema = new Schema(
                view.columns(),
                Map.of(
                        VIEW_DATABASE, place.isEmpty() ? "" : place.getFirst(),
                        VIEW_NAMESPACE,
                                place.size() < 2 ? "public" : String.join("$", place.subList(1, place.size()))));
        return RowStreams.of(
                RowStreams.texts("name", "query", "schema"),
                Stream.of(List.of(
                        permit.name().last(),
                        view.query(),
                        SchemaJson.encode(schema, true).toString())),
                session.execution());
    }

    /// `SHOW what [FROM namespace] [LIKE 'pattern'] [LIMIT n] [FROM 'last name']`
    private BatchStream show(Tokens tokens, Session session) {
        Execution execution = session.execution();
        if (tokens.are(1, "FUNCTIONS", "HISTORY")) {
            // The SDK asks for stored Python functions, of which Monodon never has any.
            gatekeeper.verify(session.caller());
            return RowStreams.of(RowStreams.texts("definition"), Stream.empty(), execution);
        }
        boolean materialized = tokens.are(1, "MATERIALIZED", "VIEWS");
        Set<Kind> kinds = materialized ? Set.of(Kind.LANCE_TABLE) : kindsOf(tokens);
        int at = materialized ? 3 : 2;
        Name namespace = kinds.contains(Kind.NAMESPACE) ? Name.ROOT : namespaceOf(Name.ROOT, session);
        if ((tokens.are(at, "FROM") || tokens.are(at, "IN"))
                && tokens.get(at + 1).isName()) {
            namespace = namespaceOf(tokens.name(at + 1).name(), session);
            at = tokens.name(at + 1).end();
        }
        NameFilter wanted = NameFilter.ANY;
        if (tokens.are(at, "LIKE")) {
            wanted = NameFilter.like(Clauses.text(tokens, at + 1), execution);
            at += 2;
        }
        String after = null;
        // Version 0.41 of the SDK pages in this way.
        if (tokens.are(at, "WHERE", "name", ">")) {
            after = Clauses.text(tokens, at + 3);
            at += 4;
        }
        int limit = -1;
        if (tokens.are(at, "LIMIT")) {
            limit = (int) Math.min(Clauses.number(tokens, at + 1), Integer.MAX_VALUE);
            at += 2;
        }
        if (tokens.are(at, "FROM")) {
            after = Clauses.text(tokens, at + 1);
            at += 2;
        }
        Clauses.checkEnd(tokens, at);
        Permit permit = gatekeeper.admit(session.caller(), Action.LIST, namespace);
        Stream<String> found = names.in(permit, kinds, materialized, wanted, after, execution);
        return limit < 0 ? RowStreams.of(NAMES, found.map(List::of), execution) : page(found, limit, execution);
    }

    private static BatchStream page(Stream<String> names, int limit, Execution execution) {
        List<String> first = names.limit(limit + 1L).toList();
        var schema = new Schema(
                NAMES.getFields(),
                first.size() > limit && limit > 0 ? Map.of(NEXT_PAGE, first.get(limit - 1)) : Map.of());
        return RowStreams.of(schema, first.stream().limit(limit).map(List::of), execution);
    }

    private static Set<Kind> kindsOf(Tokens tokens) {
        return switch (tokens.get(1).value().toUpperCase(Locale.ROOT)) {
            case "TABLES" -> VisibleNames.READABLE;
            case "VIEWS" -> Set.of(Kind.ICEBERG_VIEW);
            case "SCHEMAS", "DATABASES", "NAMESPACES" -> Set.of(Kind.NAMESPACE);
            default -> throw tokens.mistake("SHOW lists TABLES, VIEWS, MATERIALIZED VIEWS or SCHEMAS", 1);
        };
    }

    /// A scope knows only the names of tables, so it is asked for one in the namespace.
    private static Name namespaceOf(Name written, Session session) {
        return session.resolve(written.child("table")).parent();
    }
}
