package io.monodon.lance.file.page;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.Locale;

/// The versions of the Lance file format that we read and write.
public enum FileVersion {
    V2_0,
    V2_1,
    V2_2;

    /// The version with this label. `stable` means the one that new tables get.
    public static FileVersion parse(String label) {
        return switch (label.toLowerCase(Locale.ROOT)) {
            case "2.0", "0.3" -> V2_0;
            case "2.1" -> V2_1;
            case "2.2", "stable" -> V2_2;
            case "0.1", "legacy" -> throw unsupported("0.1 (legacy)");
            default -> throw unsupported(label);
        };
    }

    /// The version that a manifest or a file's footer gives. Footers call 2.0 by its old number, 0.3.
    public static FileVersion of(int major, int minor) {
        return parse(major == 0 && minor < 3 ? "legacy" : major + "." + minor);
    }

    public String label() {
        return major() + "." + minor();
    }

    public int major() {
        return 2;
    }

    public int minor() {
        return ordinal();
    }

    private static MonodonException unsupported(String label) {
        return ErrorCode.UNSUPPORTED.error(
                "Lance file version " + label + " is not supported; the supported versions are 2.0, 2.1 and 2.2");
    }
}
