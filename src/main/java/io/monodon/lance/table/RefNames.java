package io.monodon.lance.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The rules for the names of tags and branches, which become file names.
public final class RefNames {
    public static final String MAIN = "main";

    private static final Pattern SEGMENT = Pattern.compile("[\\p{IsAlphabetic}\\p{N}._-]+");
    private static final int LONGEST_BYTES = 200;

    private RefNames() {}

    /// A branch name after checking it, or null for main.
    public static @Nullable String branch(String name) {
        if (name.equals(MAIN)) {
            return null;
        }
        List<String> segments = List.of(name.split("/", -1));
        if (!isPlain(name)
                || !segments.stream()
                        .allMatch(segment -> SEGMENT.matcher(segment).matches() && !segment.equals("."))) {
            throw invalid("branch", name, "'.', '-', '_' and single inner '/'");
        }
        return name;
    }

    public static String tag(String name) {
        if (!isPlain(name) || !SEGMENT.matcher(name).matches() || name.startsWith(".") || name.endsWith(".")) {
            throw invalid("tag", name, "'-', '_' and inner '.'");
        }
        return name;
    }

    private static boolean isPlain(String name) {
        return !name.contains("..") && !name.endsWith(".lock") && name.getBytes(UTF_8).length <= LONGEST_BYTES;
    }

    private static MonodonException invalid(String kind, String name, String marks) {
        return ErrorCode.INVALID_INPUT.error(
                "'%s' is not a %s name: use up to %d bytes of letters, digits, %s, without '..' or a final '.lock'"
                        .formatted(name, kind, LONGEST_BYTES, marks));
    }
}
