/// Plans and tasks that refresh materialized views, in the server or in Spark.
@NullMarked
package io.monodon.derive.view;

import org.jspecify.annotations.NullMarked;
