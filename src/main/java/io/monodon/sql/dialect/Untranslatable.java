package io.monodon.sql.dialect;

/// A view uses something whose result could differ here. The message names it, and reads on from "It uses".
public final class Untranslatable extends RuntimeException {
    public Untranslatable(String construct) {
        super(construct);
    }

    static void refuseIf(boolean used, String construct) {
        if (used) {
            throw new Untranslatable(construct);
        }
    }
}
