/// Distance kernels, in SIMD and scalar forms.
@NullMarked
package io.monodon.lance.kernel;

import org.jspecify.annotations.NullMarked;
