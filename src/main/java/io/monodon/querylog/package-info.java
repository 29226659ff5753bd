/// Who ran what kind of query on which table, what it cost, and which index would help. No literal is kept.
@NullMarked
package io.monodon.querylog;

import org.jspecify.annotations.NullMarked;
