package io.monodon.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A path from the root namespace, which has no parts.
///
/// @param implied how many leading parts the client's connection implies, as a warehouse does. Messages leave them
///     out, and they play no part in equality.
public record Name(List<String> parts, int implied) {
    public static final Name ROOT = new Name(List.of());

    /// A delimiter that no name holds, whereas any may hold Lance's usual `$`.
    public static final String UNIT_SEPARATOR = "\u001f";

    private static final String ROOT_ID = "$";
    private static final Pattern ID_PART = Pattern.compile("\\G(?:`((?:[^`]|``)*+)`|([^.`]++))(?:\\.(?!\\z)|\\z)");
    private static final int LONGEST_PART = 255;
    /// Of all parts together, in bytes, so that the whole name still fits a URL once it is escaped.
    private static final int LONGEST_NAME = 8192;

    public Name {
        parts = List.copyOf(parts);
        for (String part : parts) {
            if (!isStorable(part)) {
                throw ErrorCode.INVALID_INPUT.error("A name cannot hold a NUL character or half a surrogate pair");
            }
        }
    }

    public Name(List<String> parts) {
        this(parts, 0);
    }

    /// Whether the database can hold this text unchanged.
    public static boolean isStorable(String text) {
        for (int at = 0, letter; at < text.length(); at += Character.charCount(letter)) {
            letter = text.codePointAt(at);
            if (letter == 0 || Character.getType(letter) == Character.SURROGATE) {
                return false;
            }
        }
        return true;
    }

    public static Name of(String... parts) {
        return new Name(List.of(parts));
    }

    /// Reads what [#join] writes. Nothing is quoted, and an empty part stays.
    public static Name split(String text, String delimiter) {
        var parts = new ArrayList<String>();
        int start = 0;
        for (int end; (end = text.indexOf(delimiter, start)) >= 0; start = end + delimiter.length()) {
            parts.add(text.substring(start, end));
        }
        parts.add(text.substring(start));
        return new Name(parts);
    }

    public String join(String delimiter) {
        return String.join(delimiter, parts);
    }

    /// Reads what [#id] writes.
    public static Name fromString(String id) {
        if (id.equals(ROOT_ID)) {
            return ROOT;
        }
        var parts = new ArrayList<String>();
        int end = 0;
        for (Matcher part = ID_PART.matcher(id); part.find(); end = part.end()) {
            parts.add(part.group(2) == null ? part.group(1).replace("``", "`") : part.group(2));
        }
        if (end == 0 || end < id.length()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Invalid id '" + id + "': join its parts with dots, and put a part that holds a dot in backticks");
        }
        return new Name(parts);
    }

    /// The whole name as one text, quoted as in Spark's SQL: parts joined by dots, in backticks where needed.
    public String id() {
        return isRoot()
                ? ROOT_ID
                : parts.stream()
                        .map(part -> part.equals(ROOT_ID) || part.contains(".") || part.contains("`")
                                ? "`" + part.replace("`", "``") + "`"
                                : part)
                        .collect(Collectors.joining("."));
    }

    /// This name as the place where a client is rooted, so that names below it are shown as that client knows them.
    public Name asImplied() {
        return new Name(parts, parts.size());
    }

    public boolean isRoot() {
        return parts.isEmpty();
    }

    public Name child(String part) {
        return resolve(of(part));
    }

    public Name resolve(Name below) {
        var all = new ArrayList<>(parts);
        all.addAll(below.parts);
        return new Name(all, implied);
    }

    public Name parent() {
        return prefix(parts.size() - 1);
    }

    public Name prefix(int depth) {
        return new Name(parts.subList(0, depth), implied);
    }

    public boolean startsWith(Name above) {
        return parts.size() >= above.parts.size() && prefix(above.parts.size()).equals(above);
    }

    /// What follows a name that this one starts with.
    public Name relativeTo(Name above) {
        return new Name(parts.subList(above.parts.size(), parts.size()));
    }

    public String last() {
        return parts.getLast();
    }

    /// Refuses a name that could be stored, but not reached again through a URL.
    public void checkRoutable() {
        String part = isRoot() ? "" : last();
        if (part.isBlank() || part.equals(".") || part.equals("..")) {
            throw ErrorCode.INVALID_INPUT.error("Invalid name '" + part + "': it is blank, '.' or '..'");
        }
        if (part.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.INVALID_INPUT.error("Invalid name: it holds a control character");
        }
        if (part.length() > LONGEST_PART || join(".").getBytes(UTF_8).length > LONGEST_NAME) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Invalid name: the limits are %d characters, and %d bytes with its namespaces"
                            .formatted(LONGEST_PART, LONGEST_NAME));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name name && parts.equals(name.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    @Override
    public String toString() {
        return String.join(".", parts.size() > implied ? parts.subList(implied, parts.size()) : parts);
    }
}
