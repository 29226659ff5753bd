package io.monodon.transfer;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.Overwrites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The table's names for the files' columns. Lance reads a dot as a path, so that becomes an underscore. A reserved
/// name
/// gets `source` in front, a missing one is `column_N`, and a repeated one gets `_2` and so on.
final class ColumnNaming {
    private final ImportOptions options;
    private final ImportReport report;
    private final Set<String> unseen = new TreeSet<>();

    ColumnNaming(ImportOptions options, ImportReport report) {
        this.options = options;
        this.report = report;
        unseen.addAll(options.renames().keySet());
        unseen.addAll(options.excluded());
    }

    /// Null for a column that is left out. Fails if two would get one name.
    List<@Nullable String> of(List<String> given) {
        var taken = new HashSet<>(given);
        var met = new HashSet<String>();
        var sources = new HashMap<String, String>();
        var names = new ArrayList<@Nullable String>();
        for (String name : given) {
            String own = name;
            if (name.isEmpty() || !met.add(name)) {
                String stem = name.isEmpty() ? "column" : name;
                int number = name.isEmpty() ? names.size() + 1 : 2;
                do {
                    own = stem + "_" + number++;
                } while (!taken.add(own));
                if (!name.isEmpty()) {
                    report.rename(name, own);
                }
            }
            String chosen = of(own);
            String rival = chosen == null ? null : sources.put(chosen, own);
            if (rival != null) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The columns '%s' and '%s' would both be named '%s'; give the option 'rename'"
                                .formatted(rival, own, chosen));
            }
            names.add(chosen);
        }
        return names;
    }

    private @Nullable String of(String name) {
        unseen.remove(name);
        if (options.excluded().contains(name)) {
            return null;
        }
        String asked = options.renames().get(name);
        if (asked != null) {
            return asked;
        }
        String fit = Overwrites.isReserved(name) ? "source" + name : name.replace('.', '_');
        if (!fit.equals(name)) {
            report.rename(name, fit);
        }
        return fit;
    }

    /// Whether a file's column keeps its name.
    boolean keeps(String name) {
        return name.equals(of(name)) && !name.isEmpty();
    }

    /// A stream under the table's names, which owns `rows`.
    BatchStream apply(BatchStream rows, BufferAllocator allocator) {
        List<Field> fields = rows.schema().getFields();
        List<@Nullable String> names = of(fields.stream()
                .map(field -> Objects.toString(field.getName(), ""))
                .toList());
        int[] kept = IntStream.range(0, names.size())
                .filter(i -> names.get(i) != null)
                .toArray();
        List<Field> named = IntStream.of(kept)
                .mapToObj(i -> Fields.named(fields.get(i), requireNonNull(names.get(i))))
                .toList();
        return named.equals(fields)
                ? rows
                : Batches.map(
                        rows,
                        new Schema(named, rows.schema().getCustomMetadata()),
                        batch -> Batches.build(
                                kept.length,
                                batch.rowCount(),
                                i -> Vectors.share(batch.column(kept[i]), named.get(i), allocator)));
    }

    /// A misspelt name would otherwise let a column in that was meant to stay out.
    void checkAllSeen() {
        if (!unseen.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "No file has the column '" + unseen.iterator().next() + "' to rename or leave out");
        }
    }
}
