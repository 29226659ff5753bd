/// Arrow Flight SQL, and the LanceDB SDK's forms of it. Nothing is kept between calls: a handle or ticket holds its
/// statement, which runs with the grants of whoever presents it.
@NullMarked
package io.monodon.api.flight;

import org.jspecify.annotations.NullMarked;
