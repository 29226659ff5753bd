package io.monodon.api.lance;

import jakarta.ws.rs.core.HttpHeaders;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A release of the LanceDB SDK, which has one number in all its languages.
record SdkRelease(int major, int minor, int patch) {
    /// From this one on, checking out a tag fails in the client unless the handle is on the tag's branch.
    static final SdkRelease CHECKS_TAG_BRANCH = new SdkRelease(0, 42, 1);

    private static final Pattern USER_AGENT =
            Pattern.compile("LanceDB-\\w+-Client/(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})");
    private static final Comparator<SdkRelease> ORDER = Comparator.comparingInt(SdkRelease::major)
            .thenComparingInt(SdkRelease::minor)
            .thenComparingInt(SdkRelease::patch);

    /// Whether the caller is known to be of this release or a later one.
    boolean isReachedBy(Call call) {
        Matcher agent = USER_AGENT.matcher(call.header(HttpHeaders.USER_AGENT).orElse(""));
        return agent.find() && ORDER.compare(new SdkRelease(part(agent, 1), part(agent, 2), part(agent, 3)), this) >= 0;
    }

    private static int part(Matcher agent, int group) {
        return Integer.parseInt(agent.group(group));
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
