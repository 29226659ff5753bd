package io.monodon.lance.table;

import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// How a version's manifest is named. One table never mixes the two.
public enum ManifestNaming {
    /// The version itself.
    V1,
    /// The version counted down from the largest unsigned long, so that the newest is listed first.
    V2;

    public static final String FOLDER = "_versions";

    private static final String SUFFIX = ".manifest";
    private static final Pattern NAME = Pattern.compile("(\\d{1,18}|1[0-8]\\d{18})\\.manifest");
    private static final int V2_DIGITS = 20;

    /// The manifest's path below the table or branch.
    public String path(long version) {
        return FOLDER + "/" + (this == V1 ? Long.toString(version) : Long.toUnsignedString(~version)) + SUFFIX;
    }

    /// Reads a file name. Empty for anything but a final manifest: staged and detached ones, and the version hint.
    public static Optional<Named> parse(String name) {
        Matcher matcher = NAME.matcher(name);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        var number = new BigInteger(matcher.group(1));
        boolean inverted = matcher.group(1).length() == V2_DIGITS;
        long version = inverted ? ~number.longValue() : number.longValue();
        return version < 1 || number.bitLength() > Long.SIZE
                ? Optional.empty()
                : Optional.of(new Named(inverted ? V2 : V1, version));
    }

    public record Named(ManifestNaming naming, long version) {
        public String path() {
            return naming.path(version);
        }
    }
}
