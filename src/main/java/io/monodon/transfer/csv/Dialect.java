package io.monodon.transfer.csv;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// How a file is laid out, as its start shows.
///
/// @param spaced whether a space follows each separator
/// @param header the line with the names; 0 if there is none
/// @param names empty where a column has none
/// @param titles how many lines above the header are passed over
record Dialect(char separator, boolean spaced, long header, List<String> names, int titles) {
    private static final String SEPARATORS = ",;\t|";
    private static final int SAMPLED_LINES = 200;

    /// Excel's way of naming the separator.
    private static final Pattern DECLARED = Pattern.compile("\"?sep=([^\"\r\n])\"?[\r\n]");

    /// A file's first records under one separator.
    ///
    /// @param width the commonest number of fields
    /// @param regular how many records have so many
    private record Sample(char separator, boolean spaced, List<Line> lines, int width, long regular) {
        static Sample of(String start, boolean whole, char separator) {
            Sample spaced = of(start, whole, separator, true);
            // The first full line is the header, unless a title is as wide.
            boolean isSpaced = spaced.width > 1
                    && start.lines()
                            .map(line -> line.split(Pattern.quote(String.valueOf(separator)), -1))
                            .filter(fields -> fields.length >= spaced.width)
                            .limit(1)
                            .anyMatch(fields -> Stream.of(fields).skip(1).allMatch(field -> field.startsWith(" ")));
            return isSpaced ? spaced : of(start, whole, separator, false);
        }

        private static Sample of(String start, boolean whole, char separator, boolean spaced) {
            var lines = new ArrayList<Line>();
            try {
                var records = new Lines(new StringReader(start), separator, spaced);
                for (Line line = records.next(); line != null && lines.size() < SAMPLED_LINES; line = records.next()) {
                    lines.add(line);
                }
                if (!whole && lines.size() > 1) {
                    lines.removeLast();
                }
            } catch (MonodonException _) {
                // The records before it are evidence enough. Reading the file reports the mistake with its line.
            }
            Map<Integer, Long> counts = lines.stream()
                    .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()));
            return counts.entrySet().stream()
                    .filter(count -> count.getKey() > 1)
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .map(most -> new Sample(separator, spaced, lines, most.getKey(), most.getValue()))
                    .orElse(new Sample(separator, spaced, lines, 1, 0));
        }

        /// One text with a comma in it does not make a table of two columns.
        boolean isTable(@Nullable Integer header) {
            if (header != null && header > 0) {
                return lines.stream()
                        .anyMatch(
                                line -> line.number() == header && line.cells().size() > 1);
            }
            return regular > 1 || (regular == 1 && lines.getFirst().cells().size() > 1);
        }
    }

    /// @param start the file's first characters
    /// @param whole whether those are all
    /// @param usual the separator that the file's name suggests
    static Dialect of(String start, boolean whole, char usual, CsvOptions options) {
        Matcher declared = DECLARED.matcher(start);
        String named = declared.lookingAt() ? declared.group(1) : null;
        String text = named == null ? start : start.substring(declared.end() - 1);
        String given = options.separator() != null ? options.separator() : named;
        Sample sample = given != null ? Sample.of(text, whole, given.charAt(0)) : best(text, whole, usual, options);
        if (sample.lines.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("It is empty, or its first record has a quote out of place");
        }
        Integer asked = options.header();
        if (asked != null && asked == 0) {
            int width = sample.lines.getFirst().cells().size();
            return new Dialect(
                    sample.separator, sample.spaced, named == null ? 0 : 1, Collections.nCopies(width, ""), 0);
        }
        int position = asked != null
                ? IntStream.range(0, sample.lines.size())
                        .filter(i -> sample.lines.get(i).number() == asked)
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                                "None of its first " + SAMPLED_LINES + " records begins on line " + asked))
                : Headers.find(sample.lines, sample.isTable(null) ? sample.width : 1);
        Line header = sample.lines.get(position);
        List<String> names =
                IntStream.range(0, header.cells().size()).mapToObj(header::text).toList();
        return new Dialect(sample.separator, sample.spaced, header.number(), names, position);
    }

    private static Sample best(String start, boolean whole, char usual, CsvOptions options) {
        Comparator<Sample> order = Comparator.comparingLong(Sample::regular)
                .thenComparing(sample -> sample.separator == '\t' && usual == '\t')
                .thenComparingInt(Sample::width)
                .reversed();
        List<Sample> tables = SEPARATORS
                .chars()
                .filter(separator -> start.indexOf(separator) >= 0)
                .mapToObj(separator -> Sample.of(start, whole, (char) separator))
                .filter(sample -> sample.isTable(options.header()))
                .sorted(order)
                .toList();
        if (tables.size() > 1 && order.compare(tables.get(0), tables.get(1)) == 0) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Its fields could be separated by '%s' or by '%s'; give the option 'separator'"
                            .formatted(tables.get(0).separator, tables.get(1).separator)
                            .replace("\t", "tab"));
        }
        return tables.isEmpty() ? Sample.of(start, whole, usual) : tables.getFirst();
    }
}
