package io.monodon.lance.expr;

/// Computes a call for a batch. It evaluates its own arguments, so that it can leave some rows out.
@FunctionalInterface
interface Kernel {
    Values apply(Input input);
}
