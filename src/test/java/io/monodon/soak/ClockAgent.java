package io.monodon.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.ProtectionDomain;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/// A Java agent that puts a server on the [SimulatedClock]. As the classes of Monodon and Iceberg load, their calls for
/// the time, a file's time and a repeating timer become calls of the methods here, so the server needs no switch for
/// it.
///
/// The clock is a shared file: the number of jumps, and for each the real time and the lead over it from then on.
public final class ClockAgent implements ClassFileTransformer {
    static final int JUMP_BYTES = 2 * Long.BYTES;

    private static final Set<String> CALLS = Set.of(
            "java/time/Instant.now",
            "java/lang/System.currentTimeMillis",
            "java/nio/file/attribute/BasicFileAttributes.lastModifiedTime",
            "java/util/concurrent/ScheduledExecutorService.scheduleWithFixedDelay");

    /// Only caches' timers jump. Others measure how long work takes.
    private static final String TICKER = "com/github/benmanes/caffeine/cache/SystemTicker";

    private static ByteBuffer jumps;

    public static void premain(String file, Instrumentation instrumentation) throws IOException {
        try (var channel = FileChannel.open(Path.of(file))) {
            jumps = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        }
        instrumentation.addTransformer(new ClockAgent());
    }

    /// How many milliseconds the clock was ahead at a real time.
    private static long leadAt(long real) {
        int jump = jumps.getInt(0);
        while (jump > 0 && jumps.getLong(jump * JUMP_BYTES) > real) {
            jump--;
        }
        return jumps.getLong(jump * JUMP_BYTES + Long.BYTES);
    }

    public static Instant now() {
        return Instant.now().plusMillis(leadAt(Long.MAX_VALUE));
    }

    public static long currentTimeMillis() {
        return now().toEpochMilli();
    }

    public static long nanoTime() {
        return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(leadAt(Long.MAX_VALUE));
    }

    public static FileTime lastModifiedTime(BasicFileAttributes file) {
        Instant real = file.lastModifiedTime().toInstant();
        return FileTime.from(real.plusMillis(leadAt(real.toEpochMilli())));
    }

    public static ScheduledFuture<?> scheduleWithFixedDelay(
            ScheduledExecutorService timer, Runnable work, long first, long delay, TimeUnit unit) {
        var due = new AtomicLong(nanoTime() + unit.toNanos(first));
        Runnable ifDue = () -> {
            if (nanoTime() - due.get() >= 0) {
                work.run();
                due.set(nanoTime() + unit.toNanos(delay));
            }
        };
        return timer.scheduleWithFixedDelay(ifDue, 0, 50, TimeUnit.MILLISECONDS);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> again, ProtectionDomain domain, byte[] bytes) {
        boolean covered = name != null
                && !name.startsWith("io/monodon/soak/")
                && (name.startsWith("io/monodon/") || name.startsWith("org/apache/iceberg/") || name.equals(TICKER));
        if (!covered) {
            return null;
        }
        Set<String> calls = name.equals(TICKER) ? Set.of("java/lang/System.nanoTime") : CALLS;
        String text = new String(bytes, ISO_8859_1);
        if (calls.stream()
                .map(call -> call.split("\\."))
                .noneMatch(call -> text.contains(call[0]) && text.contains(call[1]))) {
            return null;
        }
        try {
            ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.defaultResolver().orElse(ClassHierarchyResolver.ofResourceParsing(loader))));
            return files.transformClass(
                    files.parse(bytes),
                    ClassTransform.transformingMethodBodies((code, element) -> redirect(calls, code, element)));
        } catch (RuntimeException e) {
            // The JVM would say nothing, and leave the class on the real clock.
            System.err.println("ERROR " + name + " is not on the simulated clock: " + e);
            throw e;
        }
    }

    private static void redirect(Set<String> calls, CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call
                && calls.contains(call.owner().asInternalName() + "." + call.name())) {
            code.invokestatic(
                    ClassDesc.of(ClockAgent.class.getName()),
                    call.name().stringValue(),
                    call.opcode() == Opcode.INVOKESTATIC
                            ? call.typeSymbol()
                            : call.typeSymbol()
                                    .insertParameterTypes(0, call.owner().asSymbol()));
        } else {
            code.with(element);
        }
    }
}
