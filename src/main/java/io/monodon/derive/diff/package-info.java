/// What has changed between two versions of a Lance or Iceberg table, in three steps. The parts that the versions share
/// are passed over, the other rows are matched by id or by value, and only matches that may differ are compared.
@NullMarked
package io.monodon.derive.diff;

import org.jspecify.annotations.NullMarked;
