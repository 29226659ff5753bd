/// The pages of file versions 2.1 and 2.2, and the choice of their layouts and encodings.
@NullMarked
package io.monodon.lance.file.v21;

import org.jspecify.annotations.NullMarked;
