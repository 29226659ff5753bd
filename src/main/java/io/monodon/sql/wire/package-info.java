/// What the server and its SQL workers say to each other.
@NullMarked
package io.monodon.sql.wire;

import org.jspecify.annotations.NullMarked;
