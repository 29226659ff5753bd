/// Row filters and column masks, for tables of either format. A [io.monodon.lance.expr.rules.RowRule] is what a grant
/// says, and a [io.monodon.lance.expr.rules.Restriction] is what a caller's rules leave of one version of a table.
@NullMarked
package io.monodon.lance.expr.rules;

import org.jspecify.annotations.NullMarked;
