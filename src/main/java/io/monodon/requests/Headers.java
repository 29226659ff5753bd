package io.monodon.requests;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A request's headers, by their names in lower case.
public interface Headers {
    Set<String> names();

    @Nullable
    String get(String name);
}
