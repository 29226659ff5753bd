package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// All that a query refers to. Making this refuses whatever would reach past the caller's tables.
final class References {
    private static final int MOST = 1000;
    private static final Set<String> QUERIES = Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");
    private static final Set<String> TABLE_FUNCTIONS =
            Set.of("range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree");
    private static final Set<String> SEARCHES = Set.of("search", "fts");
    private static final Set<String> OWN_FUNCTIONS = Set.of("distance", "embed", "chunk");

    /// These show settings or the counts of other statements, or take SQL that nothing has checked.
    private static final Pattern BARRED = Pattern.compile(
            "current_(setting|query|connection_id|query_id|transaction_id)|txid_current|getvariable|write_log"
                    + "|json_(de)?serialize_(sql|plan)|monodon_.*");

    enum Use {
        TABLE,
        SEARCH,
        CHANGES,
        CALL,
        SELECT
    }

    /// @param selects the SELECTs around it, of which the last is the nearest
    /// @param parent the node that holds it
    record Reference(Use use, JsonNode node, JsonNode parent, List<JsonNode> selects) {}

    /// Each comes after those within it.
    final List<Reference> all = new ArrayList<>();

    final List<Reference> columns = new ArrayList<>();

    /// What it calls each of its tables and subqueries.
    final List<String> aliases = new ArrayList<>();

    /// The first parts of its longer column names, and the tables of its stars.
    final Set<String> qualifiers = new HashSet<>();

    /// The positions at which it reads a WITH query.
    final List<Integer> cteUses = new ArrayList<>();

    private final ParsedQuery query;

    References(ParsedQuery query, JsonNode statement) {
        this.query = query;
        visit(statement, statement, Set.of(), List.of());
        checkCount(all.size(), "SELECTs, tables and calls of distance, embed and chunk");
    }

    private static void checkCount(int count, String what) {
        if (count > MOST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The query passes the limit of " + MOST + " " + what);
        }
    }

    static String functionName(JsonNode call) {
        return lower(call.path("function_name").asText());
    }

    static List<String> path(JsonNode node) {
        return node.path("qualified_name")
                .path("path")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    static List<String> columnPath(JsonNode column) {
        return column.path("column_names").valueStream().map(JsonNode::asText).toList();
    }

    static boolean is(JsonNode node, String type) {
        return node.path("type").asText().equals(type);
    }

    /// DuckDB ignores the case of ASCII letters only.
    private static String lower(String name) {
        var letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 0x80 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private void visit(JsonNode node, JsonNode parent, Set<String> ctes, List<JsonNode> selects) {
        if (!node.isObject()) {
            node.forEach(child -> visit(child, parent, ctes, selects));
            return;
        }
        String type = node.path("type").asText();
        if (!node.has("class") && (node.has("alias") || node.has("table_name"))) {
            aliases.add(node.path("alias").asText(node.path("table_name").asText()));
        }
        if (node.has("relation_name") || node.path("column_names").size() > 1) {
            qualifiers.add(node.path("relation_name")
                    .asText(node.path("column_names").path(0).asText()));
        }
        if (type.endsWith("_NODE")) {
            visitQuery(node, parent, ctes, selects);
            return;
        }
        if (type.equals("TABLE_FUNCTION")) {
            visitTableFunction(node, parent, ctes, selects);
            return;
        }
        node.forEach(child -> visit(child, node, ctes, selects));
        if (type.equals("BASE_TABLE")) {
            List<String> name = path(node);
            boolean lone =
                    name.size() == 1 || (name.size() == 2 && name.getFirst().equals("recurring"));
            if (lone && ctes.contains(lower(name.getLast()))) {
                cteUses.add(query.start(node));
            } else {
                all.add(new Reference(Use.TABLE, node, parent, selects));
            }
        } else if (type.equals("SHOW_REF") && !node.has("query")) {
            throw refusal("This form of SHOW or DESCRIBE is not supported", node);
        } else if (type.equals("COLUMN_REF")) {
            columns.add(new Reference(Use.CALL, node, parent, selects));
        } else if (node.has("function_name")) {
            checkAllowed(functionName(node), node);
            if (OWN_FUNCTIONS.contains(functionName(node))) {
                all.add(new Reference(Use.CALL, node, parent, selects));
            }
        }
    }

    private void checkAllowed(String function, JsonNode node) {
        if (BARRED.matcher(function).matches()) {
            throw refusal("The function " + function + " is not available", node);
        }
    }

    /// A WITH query is known to those after it and to the main one, and to itself only in its recursive part.
    private void visitQuery(JsonNode node, JsonNode parent, Set<String> outer, List<JsonNode> around) {
        if (!QUERIES.contains(node.path("type").asText())) {
            throw refusal("A write cannot be part of a query", node);
        }
        var ctes = new HashSet<>(outer);
        for (JsonNode cte : node.path("cte_map").path("map")) {
            visit(/* node= */ cte.path("value"), /* parent= */ node, Set.copyOf(ctes), around);
            ctes.add(lower(cte.path("key").asText()));
            checkCount(ctes.size(), "WITH queries");
        }
        boolean select = is(node, "SELECT_NODE");
        List<JsonNode> selects =
                select ? Stream.concat(around.stream(), Stream.of(node)).toList() : around;
        node.forEachEntry((field, child) -> {
            if (field.equals("right") && is(node, "RECURSIVE_CTE_NODE")) {
                var own = new HashSet<>(ctes);
                own.add(lower(node.path("cte_name").asText()));
                visit(child, node, own, selects);
            } else if (!field.equals("cte_map")) {
                visit(child, node, ctes, selects);
            }
        });
        if (select) {
            all.add(new Reference(Use.SELECT, node, parent, selects));
        }
    }

    private void visitTableFunction(JsonNode node, JsonNode parent, Set<String> ctes, List<JsonNode> selects) {
        JsonNode call = node.path("function");
        String name = functionName(call);
        if (path(call).size() != 1
                || !(TABLE_FUNCTIONS.contains(name) || SEARCHES.contains(name) || name.equals(ChangesCall.NAME))) {
            throw refusal(
                    "The table function " + name + " is not available. A statement reads only the catalog's tables",
                    node);
        }
        node.forEachEntry((field, child) -> (field.equals("function") ? child.valueStream() : Stream.of(child))
                .forEach(each -> visit(each, node, ctes, selects)));
        if (SEARCHES.contains(name)) {
            all.add(new Reference(Use.SEARCH, node, parent, selects));
        } else if (name.equals(ChangesCall.NAME)) {
            all.add(new Reference(Use.CHANGES, node, parent, selects));
        }
    }

    private MonodonException refusal(String message, JsonNode node) {
        int start = query.start(node);
        return start < 0 ? ErrorCode.INVALID_INPUT.error(message) : query.tokens.mistake(message, start);
    }
}
