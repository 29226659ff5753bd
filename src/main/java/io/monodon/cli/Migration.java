package io.monodon.cli;

import io.monodon.model.Kind;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// Registers items one by one, printing a line for each. One that fails does not stop the rest.
record Migration(MigrationTarget target, boolean dryRun, PrintStream out) {
    private static final int AT_ONCE = 8;

    private enum Status {
        ADDED,
        PRESENT,
        FAILED
    }

    private record Result(MigrationItem item, Status status, String detail) {}

    /// Returns whether nothing failed. A namespace must come before those below it.
    boolean run(List<MigrationItem> items) {
        target.checkReachable();
        var statuses = new ArrayList<Status>();
        Consumer<Result> report = result -> {
            statuses.add(result.status());
            out.printf(
                    "[%d/%d] %s %s %s%s%n",
                    statuses.size(),
                    items.size(),
                    words(result.status()),
                    noun(result.item()),
                    result.item().name(),
                    result.detail());
        };
        items.stream()
                .filter(MigrationItem.OfNamespace.class::isInstance)
                .map(this::migrate)
                .forEach(report);
        items.stream()
                .filter(MigrationItem.OfFiles.class::isInstance)
                .gather(Gatherers.mapConcurrent(AT_ONCE, this::migrate))
                .forEach(report);
        out.println(Stream.of(Status.values())
                .map(status -> Collections.frequency(statuses, status) + " " + words(status))
                .collect(Collectors.joining(", ")));
        return !statuses.contains(Status.FAILED);
    }

    private Result migrate(MigrationItem item) {
        try {
            return switch (item) {
                case MigrationItem.OfNamespace namespace -> migrate(namespace);
                case MigrationItem.OfFiles files -> migrate(files);
            };
        } catch (RuntimeException e) {
            return new Result(item, Status.FAILED, ": " + e.getMessage());
        }
    }

    private Result migrate(MigrationItem.OfNamespace item) {
        if (target.hasNamespace(item.name())) {
            return new Result(item, Status.PRESENT, "");
        }
        item.name().checkRoutable();
        if (!dryRun) {
            target.createNamespace(item.name(), item.properties());
        }
        return new Result(item, Status.ADDED, "");
    }

    private Result migrate(MigrationItem.OfFiles item) {
        item.name().checkRoutable();
        String location = item.location().get();
        Optional<String> present = target.locationOf(item.kind(), item.name());
        if (present.isPresent()) {
            return present.get().equals(location)
                    ? new Result(item, Status.PRESENT, "")
                    : new Result(
                            item, Status.FAILED, ": the server has " + present.get() + ", and the source " + location);
        }
        if (!dryRun) {
            target.register(item.kind(), item.name(), location);
        }
        return new Result(item, Status.ADDED, " from " + location);
    }

    private String words(Status status) {
        return switch (status) {
            case ADDED -> dryRun ? "to add" : "added";
            case PRESENT -> "already there";
            case FAILED -> "failed";
        };
    }

    private static String noun(MigrationItem item) {
        return item instanceof MigrationItem.OfFiles files
                ? (files.kind() == Kind.ICEBERG_VIEW ? "view" : "table")
                : "namespace";
    }
}
