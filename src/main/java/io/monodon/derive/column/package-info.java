/// Plans and tasks that fill computed columns, in the server or in Spark.
@NullMarked
package io.monodon.derive.column;

import org.jspecify.annotations.NullMarked;
