package io.monodon.sql.statement;

import io.monodon.sql.query.Scope;
import io.monodon.sql.text.Parameters;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// A statement as a caller sends it.
///
/// @param timeout counts if it is shorter than the server's
/// @param mostRows after so many rows, a query's result may end early. For 0 a query gives its columns alone
public record SqlRequest(
        String query,
        Parameters parameters,
        Scope scope,
        @Nullable Duration timeout,
        long mostRows) {}
