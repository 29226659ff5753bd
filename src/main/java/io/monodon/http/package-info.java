/// What the protocols share in speaking HTTP.
@NullMarked
package io.monodon.http;

import org.jspecify.annotations.NullMarked;
