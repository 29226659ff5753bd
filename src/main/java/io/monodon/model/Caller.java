package io.monodon.model;

/// Who is making a request.
public record Caller(String name) {
    public static final Caller ADMIN = new Caller("admin");
    /// The server itself, as in maintenance. It may do anything.
    public static final Caller SYSTEM = new Caller("system");
}
