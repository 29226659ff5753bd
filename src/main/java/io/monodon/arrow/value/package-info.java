/// Arrow's values on the Java heap: their types, order, text and conversions.
///
/// A type is an Arrow field, whose name is ignored. A single value is a `Long` (integers, dates and times), `Double`,
/// `Boolean`, `String`, `ByteString`, `BigDecimal`, or a `List` (the items of a list, or the members of a struct).
@NullMarked
package io.monodon.arrow.value;

import org.jspecify.annotations.NullMarked;
