/// What the protocols share in speaking HTTP.
@NullMarked
package io.monodon.api.http;

import org.jspecify.annotations.NullMarked;
