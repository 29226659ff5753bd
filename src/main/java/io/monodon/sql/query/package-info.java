/// Turns a caller's query into one over tables that the caller may read, and gives searches to the indexes.
@NullMarked
package io.monodon.sql.query;

import org.jspecify.annotations.NullMarked;
