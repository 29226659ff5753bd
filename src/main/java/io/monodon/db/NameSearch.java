package io.monodon.db;

import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;

/// Finds entries by parts of their names, among those that listings would show the caller.
@Singleton
public record NameSearch(Database database) {
    /// `described` and `creates` say what the caller holds on a namespace, and so what they see in it.
    private static final String FIND = Rights.ME + Rights.REACH + """
            , granted AS MATERIALIZED (
                SELECT array_agg(entry_id) FILTER (WHERE privilege NOT IN ('CREATE', 'REGISTER')) AS describing,
                       array_agg(entry_id) FILTER (WHERE privilege = 'CREATE') AS creating
                FROM me JOIN privilege ON subject = ANY (subjects)),
            space AS (
                SELECT id, '{}'::text[] AS parts, '' COLLATE "C" AS prefix,
                       ? OR id = ANY (describing) AS described, id = ANY (creating) AS creates
                FROM entry, granted WHERE id = '00000000-0000-0000-0000-000000000000'
                UNION ALL
                SELECT entry.id, parts || (name COLLATE "default"), prefix || lower(name) || '.',
                       described OR entry.id = ANY (describing), creates OR entry.id = ANY (creating)
                FROM space JOIN entry ON parent_id = space.id AND kind = 'NAMESPACE', granted
                WHERE described OR creates OR entry.id IN (SELECT id FROM reach))
            SELECT parts || (name COLLATE "default"), kind
            FROM space JOIN entry ON parent_id = space.id
            WHERE (described OR creates AND kind = 'NAMESPACE' OR entry.id IN (SELECT id FROM reach))
                AND prefix || lower(name) LIKE ALL (ARRAY(SELECT lower(unnest(?::text[]) COLLATE "C")))
            ORDER BY nullif(strpos(lower(name), lower(?::text COLLATE "C")), 0), length(name), name, prefix LIMIT ?""";

    public record Match(Name name, Kind kind) {}

    /// Entries whose whole name holds each of the words, with ASCII letters in any case. Those whose own name starts
    /// with the last word come first.
    public List<Match> find(Caller caller, List<String> words, int limit) {
        String[] patterns = words.stream()
                .map(word -> "%" + word.replaceAll("[%_\\\\]", "\\\\$0") + "%")
                .toArray(String[]::new);
        return database.query(
                Rights.of(caller, FIND, caller.isUnrestricted(), patterns, words.getLast(), limit),
                row -> new Match(new Name(Database.texts(row, 1)), Kind.valueOf(row.getString(2))));
    }
}
