/// Every operator, function and cast. Each family defines its members in
/// [io.monodon.lance.expr.functions.Functions], which turns a name and its arguments into a typed expression.
@NullMarked
package io.monodon.lance.expr.functions;

import org.jspecify.annotations.NullMarked;
