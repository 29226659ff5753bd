# Sourced by the launchers: runs $jar on the JDK at $JAVA_HOME, with their arguments.

# In the C locale Java cannot name files outside ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# A client command starts sooner without the engine's modules and the optimizing compiler.
if [ "${1:-}" != serve ]; then
  # shellcheck disable=SC2086
  exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.awt.headless=true \
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${JAVA_OPTS:-} -jar "$jar" "$@"
fi

# The heap is five eighths of the memory budget, as a quarter of the machine is of the default budget.
heap=-XX:MaxRAMPercentage=25
if [ -n "${MONODON_MEMORY:-}" ]; then
  heap=$(echo "$MONODON_MEMORY" | awk '{
    mebibytes = $0 * 1024 ^ (match(toupper($0), /[KMGT]/) ? index("KMGT", toupper(substr($0, RSTART, 1))) : 0) / 2 ^ 20 * 5 / 8
    printf "-Xmx%dm", mebibytes < 256 ? 256 : mebibytes }')
fi

# A request runs thousands of methods once each, five times slower until they are optimized. So they are optimized
# after 600 calls instead of 5,000, however long the queue, and with less inlining, which halves that work.
jit="-XX:Tier3InvocationThreshold=100 -XX:Tier0InvokeNotifyFreqLog=5 -XX:Tier3InvokeNotifyFreqLog=7
  -XX:Tier4InvocationThreshold=600 -XX:Tier4LoadFeedback=100 -XX:TieredCompileTaskTimeout=2000
  -XX:InlineSmallCode=500 -XX:CompileCommand=quiet -XX:CompileCommand=inline,io.monodon.lance.kernel.Lanes::*"

# With this optimization JDK 25.0.4 can take the wrong branch, the first time that a value falls outside its usual range.
jit="$jit -XX:-SplitIfBlocks"

# shellcheck disable=SC2086
exec "$JAVA_HOME/bin/java" $jit -Djdk.pollerMode=1 --add-modules jdk.incubator.vector --add-opens java.base/java.nio=ALL-UNNAMED \
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
  -Xms64m "$heap" -XX:+ExplicitGCInvokesConcurrent -XX:G1PeriodicGCInterval=60000 \
  -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=60 \
  -XX:-OmitStackTraceInFastThrow ${JAVA_OPTS:-} -jar "$jar" "$@"
