package io.monodon.transfer.csv;

import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Finds the line with the columns' names. A line is passed over as a title only where the file shows that it is one,
/// since otherwise a row would become the header and be lost.
final class Headers {
    private static final String OPTION =
            "give the option 'header': the number of the line with the names, or 0 for none";

    private Headers() {}

    /// Its position among a file's first records, of which most have `width` fields.
    static int find(List<Line> lines, int width) {
        int first = width == 1 ? 0 : firstWhere(lines, line -> line.filled().anyMatch(position -> position > 0));
        int header = namingAll(lines, width, first);
        if (header != first && !isHeader(lines, header)) {
            header = first;
        }
        Line names = lines.get(header);
        if (holdsValues(names)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Line " + names.number() + " holds values, and seems to be no header; " + OPTION);
        }
        // A file of one column whose texts hold a separator looks just like a title above two columns.
        if (header > 0 && width == 2 && lines.get(header - 1).cells().size() == 1 && !isHeader(lines, header)) {
            throw ErrorCode.INVALID_INPUT.error("Line %d could be the header, or a title above line %d; %s"
                    .formatted(lines.getFirst().number(), names.number(), OPTION));
        }
        return header;
    }

    /// The first record that has a cell in each column which is used. The first column may be an index without a name.
    private static int namingAll(List<Line> lines, int width, int first) {
        int[] used = lines.stream()
                .filter(line -> line.cells().size() == width)
                .flatMapToInt(Line::filled)
                .filter(position -> position > 0)
                .distinct()
                .toArray();
        return Math.max(first, firstWhere(lines, line -> IntStream.of(used).allMatch(line::has)));
    }

    /// Whether it has no values, and either a gap above it or a column of values below.
    private static boolean isHeader(List<Line> lines, int position) {
        Line line = lines.get(position);
        List<Line> below = lines.subList(position + 1, lines.size());
        return !holdsValues(line)
                && (lines.get(position - 1).number() < line.number() - 1
                        || line.filled()
                                .anyMatch(column -> below.stream().anyMatch(row -> row.has(column))
                                        && below.stream()
                                                .allMatch(row ->
                                                        !row.has(column) || ColumnGuess.isValue(row.text(column)))));
    }

    /// Years and dates are usual names of columns, as are the numbers from 0 that pandas gives.
    private static boolean holdsValues(Line line) {
        int[] values = line.filled()
                .filter(column -> ColumnGuess.isValue(line.text(column)))
                .toArray();
        return !IntStream.of(values)
                        .mapToObj(line::text)
                        .allMatch(text -> text.matches("(18|19|20|21)\\d\\d") || Moment.isOne(text))
                && !IntStream.range(0, values.length)
                        .allMatch(i -> values.length > 1 && line.text(values[i]).equals("" + i));
    }

    private static int firstWhere(List<Line> lines, Predicate<Line> test) {
        return IntStream.range(0, lines.size())
                .filter(i -> test.test(lines.get(i)))
                .findFirst()
                .orElse(0);
    }
}
