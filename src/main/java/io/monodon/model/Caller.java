package io.monodon.model;

/// Who is making a request.
public record Caller(String name) {
    public static final Caller ADMIN = new Caller("admin");
}
