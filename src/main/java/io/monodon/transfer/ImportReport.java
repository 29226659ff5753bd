package io.monodon.transfer;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What an import did that its user did not ask for. Each list is cut off after its first thousand.
public final class ImportReport {
    private static final int MOST = 1000;

    private final List<String> skipped = new ArrayList<>();
    private final Map<String, String> renamed = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();

    void skip(String file) {
        if (skipped.size() < MOST) {
            skipped.add(file);
        }
    }

    void rename(String from, String to) {
        if (renamed.size() < MOST) {
            renamed.putIfAbsent(to, from);
        }
    }

    void note(String text) {
        if (notes.size() < MOST) {
            notes.add(text);
        }
    }

    /// The files that were left out.
    public List<String> skipped() {
        return skipped;
    }

    /// The file's name for each column that the table calls otherwise, by the table's.
    public Map<String, String> renamed() {
        return renamed;
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }
}
