package io.monodon.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// How long each kind of call took.
final class Latencies {
    private final Map<String, List<Double>> millis = new TreeMap<>();

    void add(String kind, double taken) {
        millis.computeIfAbsent(kind, _ -> new ArrayList<>()).add(taken);
    }

    /// In microseconds.
    Map<String, Long> medians() {
        var medians = new TreeMap<String, Long>();
        millis.forEach((kind, all) -> medians.put(
                kind, Math.round(1000 * all.stream().sorted().toList().get(all.size() / 2))));
        return medians;
    }
}
