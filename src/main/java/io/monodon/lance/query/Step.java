package io.monodon.lance.query;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/// An operator of a plan, which describes and measures itself.
abstract class Step {
    private long rows;
    private long nanos;

    abstract String describe();

    abstract List<? extends Step> inputs();

    final void record(long started, int produced) {
        nanos += System.nanoTime() - started;
        rows += produced;
    }

    /// An operator's time includes that of its inputs.
    final String explain(boolean measured) {
        String line =
                describe() + (measured ? String.format(Locale.ROOT, ", rows=%d, time=%.3fms", rows, nanos / 1e6) : "");
        return line + "\n"
                + inputs().stream()
                        .map(input -> input.explain(measured).indent(2))
                        .collect(Collectors.joining());
    }
}
