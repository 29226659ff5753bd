package io.monodon.tables.iceberg;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// The clients that read the protocol in a way of their own.
public enum IcebergClient {
    DUCKDB,
    PYICEBERG,
    OTHER;

    public static IcebergClient of(@Nullable String userAgent) {
        String agent = userAgent == null ? "" : userAgent.toLowerCase(Locale.ROOT);
        if (agent.startsWith("pyiceberg/")) {
            return PYICEBERG;
        }
        return agent.contains("duckdb") ? DUCKDB : OTHER;
    }
}
