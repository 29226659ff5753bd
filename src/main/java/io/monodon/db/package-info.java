/// Postgres: the embedded server, transactions for Panache entities, and plain SQL for admission and the tree of names.
/// An entity lies beside its use case, or here if several packages share it.
@NullMarked
package io.monodon.db;

import org.jspecify.annotations.NullMarked;
