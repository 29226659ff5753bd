/// The statements that write. Each is cut into clauses, of which a query is composed; Monodon applies that query's
/// rows.
@NullMarked
package io.monodon.sql.write;

import org.jspecify.annotations.NullMarked;
