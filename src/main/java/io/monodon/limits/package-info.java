/// What keeps one caller from taking the server: the limits of subjects, and a fair share of the cores.
@NullMarked
package io.monodon.limits;

import org.jspecify.annotations.NullMarked;
