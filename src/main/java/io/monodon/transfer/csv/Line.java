package io.monodon.transfer.csv;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A record of a file.
///
/// @param number that of the line on which it begins
/// @param cells null where a field is empty and has no quotes
record Line(long number, List<@Nullable String> cells) {
    /// A lone pair of quotes is how a file of one column writes a row without a value.
    boolean isBlank() {
        for (int i = 0; i < cells.size(); i++) {
            if (has(i)) {
                return false;
            }
        }
        return cells.size() != 1 || !"".equals(cells.getFirst());
    }

    boolean has(int position) {
        String cell = position < cells.size() ? cells.get(position) : null;
        return cell != null && !cell.isBlank();
    }

    IntStream filled() {
        return IntStream.range(0, cells.size()).filter(this::has);
    }

    String text(int position) {
        return has(position) ? requireNonNull(cells.get(position)).strip() : "";
    }
}
