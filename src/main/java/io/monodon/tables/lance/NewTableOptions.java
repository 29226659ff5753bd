package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.table.TableOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/// How a new table is stored, under LanceDB's names for the choices. A request's storage options come first, then the
/// table's properties, then those of its namespace.
final class NewTableOptions {
    private static final String FILE_VERSION = "new_table_data_storage_version";
    private static final String STABLE_ROW_IDS = "new_table_enable_stable_row_ids";
    private static final String V2_NAMES = "new_table_enable_v2_manifest_paths";

    private NewTableOptions() {}

    static TableOptions of(Permit permit, Map<String, String> properties, Map<String, String> storageOptions) {
        var foreign = new TreeSet<>(storageOptions.keySet());
        foreign.removeAll(Set.of(FILE_VERSION, STABLE_ROW_IDS, V2_NAMES));
        if (!foreign.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("The storage options " + foreign
                    + " are the operator's to set; a request may set only " + FILE_VERSION + " and " + STABLE_ROW_IDS);
        }
        var chosen = new HashMap<>(permit.parent().properties());
        chosen.putAll(properties);
        chosen.putAll(storageOptions);
        String stable = chosen.getOrDefault(STABLE_ROW_IDS, "true");
        if (!stable.matches("(?i)true|false")) {
            throw ErrorCode.INVALID_INPUT.error(STABLE_ROW_IDS + " is '" + stable + "', not true or false");
        }
        return new TableOptions(
                FileVersion.parse(chosen.getOrDefault(
                        FILE_VERSION, TableOptions.DEFAULT.fileVersion().label())),
                Boolean.parseBoolean(stable));
    }
}
