package io.monodon.lance.expr.functions;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.monodon.lance.expr.parse.SqlLimits;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/// Compiles regular expressions for RE2, which matches in time linear in the text.
final class Regexes {
    /// The most characters in a pattern, once its counted repeats are written out.
    static final int MAX_SIZE = 20_000;

    /// Upstream's classes cover all of Unicode, and RE2's only ASCII.
    private static final Map<Character, String> CLASSES =
            Map.of('w', "\\pL\\pM\\p{Nd}\\p{Pc}", 'd', "\\p{Nd}", 's', "\\t-\\r\\x{85}\\pZ");

    private static final java.util.regex.Pattern REPEAT =
            java.util.regex.Pattern.compile("\\{(?:\\d{1,9},)?(\\d{1,9}),?}");

    private Regexes() {}

    /// Throws [IllegalArgumentException] for a pattern that is not valid.
    static Pattern compile(String pattern, String flags) {
        String options = flags.replace("g", "");
        if (!options.matches("[imsU]*")) {
            throw new IllegalArgumentException("the flags '" + flags + "' are not among i, m, s, U and g");
        }
        try {
            return Pattern.compile((options.isEmpty() ? "" : "(?" + options + ")")
                    + widen(pattern).text());
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("the pattern is not valid: " + e.getDescription(), e);
        }
    }

    /// Text that every match of a valid pattern holds. It is empty unless the pattern is simple enough to be sure.
    static String requiredLiteral(String pattern) {
        String simple =
                pattern.replaceAll("\\\\[dwsbDWS.]|\\[[^\\[\\]\\\\]++]", ".").replaceAll("\\{\\d++,?\\d*+}", "*");
        if (simple.chars().anyMatch(next -> "|()[]{}\\".indexOf(next) >= 0)) {
            return "";
        }
        return Stream.of(simple.split("(?s)[^*?][*?]|[.+*?^$]"))
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }

    /// The characters in a pattern, once its counted repeats are written out.
    static long size(String pattern) {
        return widen(pattern).size();
    }

    private record Widened(String text, long size) {}

    /// Widens the classes, and measures the pattern on the way, since RE2 would write out any repeat.
    private static Widened widen(String pattern) {
        var widened = new StringBuilder();
        var openGroups = new ArrayDeque<Long>();
        long size = 0;
        long last = 0;
        int classStart = -1;
        for (int at = 0; at < pattern.length(); at++) {
            char next = pattern.charAt(at);
            long before = size++;
            if (next == '\\' && at + 1 < pattern.length()) {
                widened.append(escape(pattern.charAt(++at), classStart >= 0));
                last = 1;
                continue;
            }
            widened.append(next);
            var repeat = next == '{' ? REPEAT.matcher(pattern).region(at, pattern.length()) : null;
            if (classStart >= 0) {
                boolean closes = next == ']' && at > classStart && pattern.charAt(at - 1) != ':';
                classStart = closes ? -1 : classStart;
            } else if (next == '[') {
                classStart = pattern.startsWith("^", at + 1) ? at + 2 : at + 1;
            } else if (next == '(') {
                openGroups.push(before);
            }
            if (repeat != null && repeat.lookingAt()) {
                size += last * Long.parseLong(repeat.group(1));
            }
            // Within a class the last size is kept, so that a bracket misjudged here can only overstate the total.
            last = next == ')' ? size - (classStart >= 0 || openGroups.isEmpty() ? 0 : openGroups.pop()) : 1;
            if (size > MAX_SIZE || openGroups.size() > SqlLimits.MAX_DEPTH) {
                throw SqlLimits.exceeded(
                        MAX_SIZE, "characters, or " + SqlLimits.MAX_DEPTH + " nested groups, in a regular expression");
            }
        }
        return new Widened(widened.toString(), size);
    }

    private static String escape(char letter, boolean inClass) {
        String members = CLASSES.get(Character.toLowerCase(letter));
        boolean negated = Character.isUpperCase(letter);
        if (members == null || (negated && inClass)) {
            return "\\" + letter;
        }
        return inClass ? members : (negated ? "[^" : "[") + members + "]";
    }
}
