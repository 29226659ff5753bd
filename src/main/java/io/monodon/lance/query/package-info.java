/// Plans and runs queries on one version of a table.
///
/// Operators pass row addresses, not values: a [io.monodon.lance.query.RowSource] finds rows, others filter, sort and
/// limit them, and the selected columns are read last, for only the rows that are left.
@NullMarked
package io.monodon.lance.query;

import org.jspecify.annotations.NullMarked;
