/// Postgres: the embedded server, explicit SQL for hot reads and commits, and Panache entities for the rest.
@NullMarked
package io.monodon.db;

import org.jspecify.annotations.NullMarked;
