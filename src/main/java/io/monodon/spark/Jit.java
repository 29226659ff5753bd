package io.monodon.spark;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.monodon.base.ErrorCode;
import java.lang.management.ManagementFactory;

/// With one of its optimizations, JDK 25's optimizing compiler can take the wrong branch, which could reach a written
/// file. A running JVM cannot turn that off, so the connector refuses one that has it on.
final class Jit {
    private static final boolean SAFE = !isOn("UseCompiler")
            || !isOn("SplitIfBlocks")
            || (isOn("TieredCompilation") && !option("TieredStopAtLevel").equals("4"));

    private Jit() {}

    private static String option(String name) {
        return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption(name)
                .getValue();
    }

    private static boolean isOn(String name) {
        return Boolean.parseBoolean(option(name));
    }

    static void check() {
        if (!SAFE) {
            throw ErrorCode.INVALID_STATE.error(
                    "Monodon's connector needs the JVM option -XX:-SplitIfBlocks, without which JDK 25 can compute wrong values. Add it to spark.driver.extraJavaOptions and spark.executor.extraJavaOptions");
        }
    }
}
