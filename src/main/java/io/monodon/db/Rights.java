package io.monodon.db;

import io.monodon.model.Caller;
import io.monodon.model.Privilege;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The parts of SQL that find a caller's privileges. A statement begins with [#ME], and [#of] supplies its arguments.
public final class Rights {
    /// Defines `me`: the caller's subjects, and whether their credential still holds.
    public static final String ME = """
            WITH RECURSIVE me AS MATERIALIZED (
                SELECT own || ARRAY(SELECT role::text COLLATE "default" FROM membership WHERE member = ANY (own)) AS subjects,
                    ?::uuid IS NULL OR EXISTS (SELECT FROM credential WHERE id = ? AND expires > now()) AS valid
                FROM (SELECT ?::text || coalesce(?::text[], (SELECT groups FROM subject WHERE name = ?)) AS own OFFSET 0) own)
            """;

    /// Follows [#ME] to define `reach`: the entries on which the caller has a grant, and the namespaces above those.
    public static final String REACH = """
            , reach AS (
                SELECT id, parent_id FROM me JOIN privilege ON subject = ANY (subjects) JOIN entry ON id = entry_id
                UNION
                SELECT entry.id, entry.parent_id FROM reach JOIN entry ON entry.id = reach.parent_id)
            """;

    private Rights() {}

    /// A caller's grants somewhere.
    ///
    /// @param whole the privileges that follow from them. Of a grant with a rule, that is only `DESCRIBE`
    record Held(Set<Privilege> whole, List<RuledGrant> ruled) {}

    /// The caller's grants on any entry of an array of ids, with or without a rule.
    public static String on(String ids) {
        return each("privilege", ids);
    }

    private static String each(String value, String ids) {
        return "ARRAY(SELECT %s FROM me, privilege WHERE entry_id = ANY (%s) AND subject = ANY (subjects))"
                .formatted(value, ids);
    }

    /// [#on] as a column for [#read]. The driver decodes a text far sooner than an array.
    static String column(String ids) {
        return "array_to_string(" + each("concat(privilege, rule)", ids) + ", chr(10))";
    }

    public static Sql of(Caller caller, String text, @Nullable Object... arguments) {
        List<String> groups = caller.groups();
        var all = new ArrayList<@Nullable Object>();
        Collections.addAll(
                all,
                caller.credential(),
                caller.credential(),
                caller.name(),
                groups == null ? null : groups.toArray(String[]::new),
                caller.name());
        Collections.addAll(all, arguments);
        return new Sql(text, all);
    }

    /// Reads what [#column] selects. Rules come in the order of their texts, so that they always combine alike.
    static Held read(ResultSet row, int column) throws SQLException {
        var whole = EnumSet.noneOf(Privilege.class);
        var ruled = new ArrayList<RuledGrant>();
        for (String granted : row.getString(column).lines().sorted().toList()) {
            int rule = granted.indexOf('{');
            if (rule < 0) {
                whole.addAll(Privilege.valueOf(granted).implied());
            } else {
                whole.add(Privilege.DESCRIBE);
                ruled.add(new RuledGrant(
                        Privilege.valueOf(granted.substring(0, rule)), RuledGrant.read(granted.substring(rule))));
            }
        }
        return new Held(whole, ruled);
    }
}
