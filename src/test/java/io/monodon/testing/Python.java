package io.monodon.testing;

import java.nio.file.Path;
import java.util.Map;

/// The Python that `scripts/install-python` has set up for the partner tests.
public final class Python {
    public static final String PROGRAM = Path.of(System.getProperty("python", "target/python"), "bin/python")
            .toAbsolutePath()
            .toString();

    /// Left alone, some clients look for a cloud's metadata service or report their use.
    public static final Map<String, String> ENVIRONMENT = Map.of(
            "PYTHONPATH", Path.of("clients/python/src").toAbsolutePath().toString(),
            // Without their bytecode, the clients take seconds to import.
            "PYTHONDONTWRITEBYTECODE", "",
            "PYTHONPYCACHEPREFIX", Path.of("target/pycache").toAbsolutePath().toString(),
            "PYTHONUNBUFFERED", "1",
            "AWS_EC2_METADATA_DISABLED", "true",
            "DAFT_ANALYTICS_ENABLED", "0",
            "DO_NOT_TRACK", "true",
            "RAY_USAGE_STATS_ENABLED", "0",
            "SCARF_NO_ANALYTICS", "true");

    private Python() {}
}
