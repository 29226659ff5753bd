package io.monodon.tables.iceberg;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.monodon.base.ErrorCode;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A table as Polaris's generic-table API describes it.
@JsonInclude(JsonInclude.Include.NON_NULL)
public record GenericTable(
        String name,
        String format,
        @Nullable String baseLocation,
        @Nullable String doc,
        Map<String, String> properties) {
    public GenericTable {
        if (name == null || format == null || format.isBlank()) {
            throw ErrorCode.INVALID_INPUT.error("A generic table needs a name and a format");
        }
        properties = Objects.requireNonNullElse(properties, Map.of());
    }
}
