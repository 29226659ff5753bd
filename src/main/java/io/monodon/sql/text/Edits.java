package io.monodon.sql.text;

import java.util.ArrayList;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Replacements of runs of a statement's tokens. One that covers earlier ones takes their place.
public final class Edits {
    private record Edit(int to, SqlText text) {}

    private final Tokens tokens;
    private final NavigableMap<Integer, Edit> byStart = new TreeMap<>();

    public Edits(Tokens tokens) {
        this.tokens = tokens;
    }

    public Edits copy() {
        var copy = new Edits(tokens);
        copy.byStart.putAll(byStart);
        return copy;
    }

    /// @param parts as for [SqlText#join]
    public void replace(Tokens.Range range, Object... parts) {
        SqlText text = SqlText.join(parts);
        byStart.subMap(range.from(), range.to()).clear();
        byStart.put(range.from(), new Edit(range.to(), text));
    }

    public void replace(int position, Object... parts) {
        replace(new Tokens.Range(position, position + 1), parts);
    }

    /// A range with its edits.
    public SqlText render(Tokens.Range range) {
        var parts = new ArrayList<SqlText>();
        int at = tokens.get(range.from()).start();
        for (Map.Entry<Integer, Edit> edit :
                byStart.subMap(range.from(), range.to()).entrySet()) {
            parts.add(tokens.text().slice(at, tokens.get(edit.getKey()).start()));
            // The spaces keep a replacement from joining a word beside it.
            parts.add(SqlText.join(" ", edit.getValue().text, " "));
            at = tokens.get(edit.getValue().to - 1).end();
        }
        parts.add(tokens.text()
                .slice(at, Math.max(at, tokens.get(range.to() - 1).end())));
        return SqlText.join(parts.toArray());
    }
}
