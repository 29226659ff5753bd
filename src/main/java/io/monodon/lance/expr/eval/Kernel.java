package io.monodon.lance.expr.eval;

import io.monodon.arrow.value.Values;

/// Computes a call for a batch. It evaluates its own arguments, so that it can leave some rows out.
@FunctionalInterface
public interface Kernel {
    Values apply(Input input);
}
