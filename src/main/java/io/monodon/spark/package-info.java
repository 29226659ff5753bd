/// The connector through which Apache Spark reads, writes and maintains Lance tables. It runs in Spark, not the server.
@NullMarked
package io.monodon.spark;

import org.jspecify.annotations.NullMarked;
