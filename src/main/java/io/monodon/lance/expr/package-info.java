/// SQL expressions in Lance's dialect. [io.monodon.lance.expr.Sql] parses one and binds it to a schema, and an
/// [io.monodon.lance.expr.eval.Input] evaluates it a batch at a time.
@NullMarked
package io.monodon.lance.expr;

import org.jspecify.annotations.NullMarked;
