package io.monodon.model;

import io.monodon.base.ErrorCode;
import java.util.Locale;

/// Whoever can hold a privilege, written as in `role:analyst`.
public record Subject(Type type, String name) {
    /// Its members own the root, and so administer the server.
    public static final Subject ADMINISTRATORS = new Subject(Type.ROLE, "admin");

    private static final int LONGEST_NAME = 255;

    public enum Type {
        /// A program with API keys.
        SERVICE,
        /// Whoever the identity provider says a token is for.
        USER,
        /// A group that the identity provider names in tokens.
        GROUP,
        ROLE;

        public String prefix() {
            return name().toLowerCase(Locale.ROOT) + ":";
        }
    }

    public Subject {
        if (!isValid(name)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A subject's name has 1 to " + LONGEST_NAME + " characters, and no control characters");
        }
    }

    public static boolean isValid(String name) {
        return !name.isBlank()
                && name.length() <= LONGEST_NAME
                && Name.isStorable(name)
                && name.chars().noneMatch(Character::isISOControl);
    }

    public static Subject fromString(String text) {
        for (Type type : Type.values()) {
            if (text.startsWith(type.prefix())) {
                return new Subject(type, text.substring(type.prefix().length()));
            }
        }
        throw ErrorCode.INVALID_INPUT.error(
                "A subject begins with service:, user:, group: or role:, unlike '" + text + "'");
    }

    /// Whether the identity provider decides that it exists, so that it can be given a privilege before it is seen.
    public boolean isExternal() {
        return type == Type.USER || type == Type.GROUP;
    }

    @Override
    public String toString() {
        return type.prefix() + name;
    }
}
