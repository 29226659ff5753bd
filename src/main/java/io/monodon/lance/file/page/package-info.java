/// What all file versions share: how a page is fetched and read, and how columns are written to a file.
@NullMarked
package io.monodon.lance.file.page;

import org.jspecify.annotations.NullMarked;
