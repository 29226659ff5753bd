/// SQL expressions in Lance's dialect. [io.monodon.lance.expr.Sql] parses one and binds it to a schema, and an
/// [io.monodon.lance.expr.Input] evaluates it a batch at a time.
///
/// A type is an Arrow field, whose name is ignored. A single value is a `Long` (integers, dates and times), `Double`,
/// `Boolean`, `String`, `ByteString`, `BigDecimal`, or a `List` (the items of a list, or the members of a struct).
@NullMarked
package io.monodon.lance.expr;

import org.jspecify.annotations.NullMarked;
