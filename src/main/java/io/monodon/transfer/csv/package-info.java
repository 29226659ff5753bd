/// Tables as people save them in text: finding the separator and the header, and each column's type.
@NullMarked
package io.monodon.transfer.csv;

import org.jspecify.annotations.NullMarked;
