/// The Lance Namespace REST protocol and the LanceDB remote protocol: two dialects over the same routes.
@NullMarked
package io.monodon.api.lance;

import org.jspecify.annotations.NullMarked;
