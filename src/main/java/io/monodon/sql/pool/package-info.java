/// The server's side of the SQL workers: their processes, their limits, and the rows that they ask for.
@NullMarked
package io.monodon.sql.pool;

import org.jspecify.annotations.NullMarked;
