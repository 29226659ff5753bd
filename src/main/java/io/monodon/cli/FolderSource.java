package io.monodon.cli;

import io.monodon.base.ErrorCode;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.roots.Providers;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The folder of an embedded LanceDB database, which is only listed.
final class FolderSource {
    /// A table lies in `name.lance`, or, inside a namespace, in its id with a hash before it.
    private static final Pattern TABLE_FILE =
            Pattern.compile("(([^/]+)\\.lance|[0-9a-f]{8}_([^/]+))/_versions/[^/]+\\.manifest");

    private static final String DEREGISTERED = "/.lance-deregistered";

    private FolderSource() {}

    /// Every table with its namespaces, named as they will be below `into`, or else below the folder's own name.
    static List<MigrationItem> items(String source, @Nullable String into) {
        String location = Location.normalize(
                source.contains(":/")
                        ? source
                        : Path.of(source).toAbsolutePath().toString());
        Name database = Name.of(into != null ? into : location.substring(location.lastIndexOf('/') + 1));
        Set<String> files = Providers.openFolder(new Location(location)).list("").stream()
                .map(ObjectInfo::path)
                .collect(Collectors.toSet());
        var tables = new TreeMap<String, Name>();
        for (String file : files) {
            Matcher table = TABLE_FILE.matcher(file);
            if (table.matches() && !files.contains(table.group(1) + DEREGISTERED)) {
                tables.put(
                        table.group(1),
                        table.group(2) != null
                                ? Name.of(table.group(2))
                                : Name.of(table.group(3).split("\\$")));
            }
        }
        if (tables.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("There is no LanceDB table in " + location);
        }
        var items = new LinkedHashSet<MigrationItem>();
        tables.forEach((folder, id) -> {
            Name name = database;
            for (String part : id.parts()) {
                items.add(new MigrationItem.OfNamespace(name, Map.of()));
                name = name.child(part);
            }
            items.add(new MigrationItem.OfFiles(name, Kind.LANCE_TABLE, () -> location + "/" + folder));
        });
        return List.copyOf(items);
    }
}
