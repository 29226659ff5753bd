/// The process in which DuckDB runs a caller's query. It holds no credential, and gets its rows from the server.
@NullMarked
package io.monodon.sql.worker;

import org.jspecify.annotations.NullMarked;
