package io.monodon.lance.file;

import io.monodon.base.ErrorCode;
import java.util.stream.Stream;

/// The versions of Lance's file format.
public enum FileVersion {
    V2_0,
    V2_1,
    V2_2;

    public String label() {
        return major() + "." + minor();
    }

    public int major() {
        return 2;
    }

    public int minor() {
        return ordinal();
    }

    public static FileVersion of(int major, int minor) {
        return parse(major + "." + minor);
    }

    public static FileVersion parse(String label) {
        return Stream.of(values())
                .filter(version -> version.label().equals(label))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNSUPPORTED.error("Lance file version " + label + " is not supported"));
    }
}
