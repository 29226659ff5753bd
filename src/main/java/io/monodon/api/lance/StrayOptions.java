package io.monodon.api.lance;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Body;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Clients send fields that the server need not know, so unknown ones pass. But an option that narrows some call of the
/// protocol is refused by a route that would ignore it, and so act on more than was meant.
final class StrayOptions {
    private static final List<String> NARROWING =
            List.of("predicate", "filter", "where", "only_if", "limit", "version", "tag");

    /// By what follows the id in a route's path.
    private static final Map<String, List<String>> IGNORED = Stream.of(
                    routes(
                            plus(NARROWING, "branch"),
                            "create",
                            "declare",
                            "register",
                            "clone",
                            "rename",
                            "drop",
                            "deregister",
                            "refresh"),
                    routes(
                            NARROWING,
                            "insert",
                            "merge_insert",
                            "add_columns",
                            "alter_columns",
                            "drop_columns",
                            "create_index",
                            "create_scalar_index",
                            "version/delete"),
                    routes(plus(NARROWING, "read_version", "num_frags"), "backfill_column"),
                    routes(plus(NARROWING, "branch"), "branches/create"),
                    routes(List.of("tag"), "restore"),
                    routes(List.of("predicate", "where", "only_if", "limit"), "query", "analyze_plan"),
                    routes(List.of("filter", "where", "only_if"), "count_rows"),
                    routes(List.of("filter", "where", "only_if", "limit", "version", "tag"), "update", "delete"))
            .flatMap(routes -> routes)
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    /// A query reads these from its body alone.
    private static final List<String> QUERY_FIELDS = List.of("filter", "columns", "k", "offset");

    private static final Set<String> MERGE_CLAUSES = Set.of(
            "when_matched_update_all",
            "when_matched_update_all_filt",
            "when_not_matched_insert_all",
            "when_not_matched_by_source_delete",
            "when_not_matched_by_source_delete_filt");

    private StrayOptions() {}

    private static List<String> plus(List<String> options, String... more) {
        return Stream.concat(options.stream(), Stream.of(more)).toList();
    }

    private static Stream<Map.Entry<String, List<String>>> routes(List<String> ignored, String... routes) {
        return Stream.of(routes).map(route -> Map.entry(route, ignored));
    }

    static void refuse(Call call) {
        String route = call.route();
        for (String option : IGNORED.getOrDefault(route, List.of())) {
            if (call.body().has(option) || call.findParam(option).isPresent()) {
                throw stray(option, route);
            }
        }
        for (String option : call.paramNames()) {
            if ((route.equals("query") && QUERY_FIELDS.contains(option))
                    || (option.startsWith("when_") && !MERGE_CLAUSES.contains(option))) {
                throw stray(option, route);
            }
        }
        if (route.equals("update") && !call.body().object("properties").isEmpty()) {
            throw stray("properties", route);
        }
        Body identity = call.body().object("identity");
        for (String field : List.of("api_key", "auth_token")) {
            if (identity.findText(field)
                    .filter(secret -> !secret.isEmpty() && !call.presents(secret))
                    .isPresent()) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The caller is known by the request's headers, and 'identity." + field + "' names another");
            }
        }
    }

    private static MonodonException stray(String option, String route) {
        return ErrorCode.UNSUPPORTED.error(
                "'%s' does not take the option '%.80s' there, and will not ignore it".formatted(route, option));
    }
}
