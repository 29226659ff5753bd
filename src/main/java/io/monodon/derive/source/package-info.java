/// One version of a Lance or Iceberg table as parts that tasks can read, in the server or in Spark.
@NullMarked
package io.monodon.derive.source;

import org.jspecify.annotations.NullMarked;
