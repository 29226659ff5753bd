/// Translates the SQL of views that Spark and Trino made into DuckDB's.
///
/// The same words often mean different things to the three, depending on the types of their operands. So every name is
/// resolved and every term typed here, and each conversion is written out. The parser knows only the constructs whose
/// result is sure, and refuses the rest by name.
@NullMarked
package io.monodon.sql.dialect;

import org.jspecify.annotations.NullMarked;
