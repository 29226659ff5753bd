package io.monodon.db;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Workers;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Finds what names stand for, and a caller's privileges there. One statement serves all of a caller's requests that
/// are waiting, and looks at each namespace once.
final class Resolver {
    /// Of one caller. The others wait, and share the next.
    private static final int STATEMENTS_AT_ONCE = Math.ceilDiv(Workers.COUNT, 2);

    /// Walks down from the root along the wanted steps, which are numbered from 1, as far as they exist.
    private static final String WALK = """
            walk AS (
                SELECT entry.*, 0::bigint AS number FROM entry WHERE id = '00000000-0000-0000-0000-000000000000'
                UNION ALL
                SELECT child.*, step.number
                FROM walk JOIN unnest(?::integer[], ?::text[]) WITH ORDINALITY step (above, name, number)
                    ON step.above = walk.number,
                    LATERAL (SELECT * FROM entry WHERE parent_id = walk.id AND name = step.name OFFSET 0) child)
            SELECT %s, number, %s, %s FROM walk""";

    private static final String STAMP = "(SELECT coalesce(bit_xor(stamp), 0) FROM child_stamp WHERE namespace = id)";

    private final Database database;
    private final String unrestricted;
    private final String withRights;
    private final SharedLookups<CallerKey, Name, Tree.Resolution> lookups;

    /// All that decides what a caller is told. Callers of one name can differ in their groups and their credential.
    private record CallerKey(
            String name,
            @Nullable List<String> groups,
            @Nullable UUID credential) {
        static CallerKey of(Caller caller) {
            return new CallerKey(caller.name(), caller.groups(), caller.credential());
        }

        Caller caller() {
            return new Caller(name, groups == null ? null : new Caller.Token(groups, Map.of()), credential, null);
        }
    }

    private record Step(int above, String name) {}

    private record Found(
            Entry entry,
            Rights.Held granted,
            boolean valid,
            @Nullable Long childStamp) {}

    /// @param stamps whether to read each entry's [Tree.Resolution#childStamp]
    Resolver(Database database, boolean stamps) {
        String stamp = stamps ? STAMP : "NULL::bigint";
        unrestricted = "WITH RECURSIVE " + WALK.formatted(Tree.ENTRY, "'OWN', true", stamp);
        withRights = Rights.ME + ", "
                + WALK.formatted(Tree.ENTRY, Rights.column("ARRAY[id]") + ", (SELECT valid FROM me)", stamp);
        this.database = database;
        lookups = new SharedLookups<>(STATEMENTS_AT_ONCE, (key, names) -> resolveAll(key.caller(), names));
    }

    Tree.Resolution resolve(Caller caller, Name name) {
        return lookups.get(CallerKey.of(caller), name);
    }

    private Map<Name, Tree.Resolution> resolveAll(Caller caller, Set<Name> names) {
        var numbers = new LinkedHashMap<Step, Integer>();
        var paths = new HashMap<Name, int[]>();
        for (Name name : names) {
            var path = new int[name.parts().size() + 1];
            for (int depth = 1; depth < path.length; depth++) {
                var step = new Step(path[depth - 1], name.parts().get(depth - 1));
                path[depth] = numbers.computeIfAbsent(step, _ -> numbers.size() + 1);
            }
            paths.put(name, path);
        }
        @Nullable Found[] found = walk(caller, numbers);
        var resolutions = new HashMap<Name, Tree.Resolution>();
        paths.forEach((name, path) -> resolutions.put(name, along(path, found)));
        return resolutions;
    }

    private @Nullable Found[] walk(Caller caller, Map<Step, Integer> numbers) {
        var above = new int[numbers.size()];
        var parts = new String[numbers.size()];
        numbers.forEach((step, number) -> {
            above[number - 1] = step.above();
            parts[number - 1] = step.name();
        });
        @Nullable Found[] found = new Found[numbers.size() + 1];
        var _ = database.query(
                caller.isUnrestricted()
                        ? Sql.of(unrestricted, above, parts)
                        : Rights.of(caller, withRights, above, parts),
                row -> found[row.getInt(10)] = new Found(
                        Tree.entry(row), Rights.read(row, 11), row.getBoolean(12), row.getObject(13, Long.class)));
        return found;
    }

    private static Tree.Resolution along(int[] path, @Nullable Found[] found) {
        Found root = requireNonNull(found[0]);
        Set<Privilege> heldAbove = EnumSet.noneOf(Privilege.class);
        heldAbove.addAll(root.granted().whole());
        Entry above = null;
        String storageRoot = null;
        int depth = 0;
        for (; depth < path.length - 1 && found[path[depth]] != null; depth++) {
            Found step = requireNonNull(found[path[depth]]);
            above = step.entry();
            heldAbove.addAll(step.granted().whole());
            storageRoot = above.properties().getOrDefault(Entry.STORAGE_ROOT, storageRoot);
        }
        Found last = found[path[path.length - 1]];
        Set<Privilege> held = EnumSet.copyOf(heldAbove);
        held.addAll(last == null ? Set.of() : last.granted().whole());
        var ruled = new ArrayList<RuledGrant>();
        for (int step = path.length - 1; step >= 0; step--) {
            Found each = found[path[step]];
            ruled.addAll(each == null ? List.of() : each.granted().ruled());
        }
        boolean hasParent = depth == path.length - 1 && above != null && above.kind() == Kind.NAMESPACE;
        return new Tree.Resolution(
                last == null ? null : last.entry(),
                hasParent ? above : null,
                hasParent ? storageRoot : null,
                held,
                heldAbove,
                ruled,
                root.valid(),
                last == null ? null : last.childStamp());
    }
}
