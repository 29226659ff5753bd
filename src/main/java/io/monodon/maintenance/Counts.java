package io.monodon.maintenance;

import java.util.LinkedHashMap;
import java.util.Map;

/// What a step did, as named numbers. Those that are zero are left out.
final class Counts {
    private final Map<String, Long> numbers = new LinkedHashMap<>();

    Counts add(String name, long more) {
        if (more != 0) {
            numbers.merge(name, more, Long::sum);
        }
        return this;
    }

    Map<String, Long> toMap() {
        return numbers;
    }
}
