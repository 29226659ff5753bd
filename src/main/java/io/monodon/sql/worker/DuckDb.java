package io.monodon.sql.worker;

import static io.monodon.arrow.Buffers.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// Calls the second version of DuckDB's C API. A function is named without its prefix, and handles are numbers.
///
/// All of these functions take only integers and pointers, and C lets a caller pass more of those than are read. So one
/// signature serves them all.
final class DuckDb {
    /// Names the library's file, before this class is first used.
    static final String LIBRARY_PROPERTY = "monodon.duckdb";

    private static final int MOST_ARGUMENTS = 8;
    private static final int INVALID_INPUT = 2001;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final SymbolLookup LIBRARY =
            SymbolLookup.libraryLookup(Path.of(System.getProperty(LIBRARY_PROPERTY)), Arena.global());
    private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
    private static final MethodHandle DOWNCALL =
            LINKER.downcallHandle(FunctionDescriptor.of(JAVA_LONG, longs(MOST_ARGUMENTS)));
    private static final MemorySegment MALLOC = LINKER.defaultLookup().findOrThrow("malloc");
    private static final MemorySegment FREE = LINKER.defaultLookup().findOrThrow("free");
    private static final ThreadLocal<Slots> SLOTS = ThreadLocal.withInitial(Slots::new);

    /// A function that DuckDB calls, with its first arguments.
    interface Callback {
        void run(long first, long second, long third, long fourth);
    }

    /// A thread's places for what calls write. A callback makes calls within a call, so they are taken in turn.
    private static final class Slots {
        static final int BYTES = 32;
        static final int DEEPEST = 64;

        final MemorySegment memory = Arena.ofAuto().allocate(BYTES * DEEPEST, Long.BYTES);
        int used;

        long take() {
            return memory.asSlice((long) BYTES * used++, BYTES).fill((byte) 0).address();
        }
    }

    private DuckDb() {}

    private static MemoryLayout[] longs(int count) {
        return Collections.nCopies(count, JAVA_LONG).toArray(MemoryLayout[]::new);
    }

    static void call(String function, long... arguments) {
        call(function, arguments, false, _ -> 0);
    }

    /// Calls a function that writes one handle or number.
    static long get(String function, long... arguments) {
        return call(function, arguments, true, DuckDb::longAt);
    }

    /// Calls a function that lends a string.
    static String borrow(String function, long... arguments) {
        return call(function, arguments, true, DuckDb::stringAt);
    }

    /// Calls a function that writes a string into its caller's buffer.
    static String print(String function, long handle) {
        long length = get(function, handle, 0, 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(length + 1);
            return new String(
                    text.asSlice(0, get(function, handle, text.address(), length + 1))
                            .toArray(JAVA_BYTE),
                    UTF_8);
        }
    }

    private static <T> T call(String function, long[] arguments, boolean writes, LongFunction<T> result) {
        Slots slots = SLOTS.get();
        long error = slots.take();
        try {
            long written = error + Long.BYTES;
            long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
            all[arguments.length] = written;
            all[arguments.length + (writes ? 1 : 0)] = error;
            if ((int) invoke(find(function), all) != 0) {
                throw failure(longAt(error));
            }
            return result.apply(written);
        } finally {
            slots.used--;
        }
    }

    private static QueryException failure(long error) {
        try (Arena arena = Arena.ofConfined()) {
            long text = arena.allocate(JAVA_LONG, 2).address();
            invoke(find("error_info_get_text"), error, text);
            return new QueryException(stringAt(text));
        } finally {
            destroy("error_info", error);
        }
    }

    /// Frees a handle of a type such as `value`.
    static void destroy(String type, long handle) {
        Slots slots = SLOTS.get();
        long slot = slots.take();
        MEMORY.set(JAVA_LONG, slot, handle);
        invoke(find(type + "_destroy"), slot);
        slots.used--;
    }

    /// Shows a handle to `use`, and then frees it.
    static <T extends @Nullable Object> T using(String type, long handle, LongFunction<T> use) {
        try {
            return use.apply(handle);
        } finally {
            destroy(type, handle);
        }
    }

    private static MemorySegment find(String function) {
        return FUNCTIONS.computeIfAbsent(function, name -> LIBRARY.findOrThrow("duckdb_v2_" + name));
    }

    static long invoke(MemorySegment function, long... given) {
        long[] all = given.length == MOST_ARGUMENTS ? given : Arrays.copyOf(given, MOST_ARGUMENTS);
        try {
            return (long)
                    DOWNCALL.invokeExact(function, all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    static long allocate(long bytes) {
        long address = invoke(MALLOC, bytes);
        if (address == 0) {
            throw new IllegalStateException("No memory is left for a batch of " + bytes + " bytes");
        }
        return address;
    }

    static void free(long address) {
        invoke(FREE, address);
    }

    /// A pointer to a callback that cannot fail.
    static long pointer(Callback callback) {
        FunctionDescriptor signature = FunctionDescriptor.ofVoid(longs(4));
        MethodType type = signature.toMethodType();
        try {
            MethodHandle run = MethodHandles.lookup().findVirtual(Callback.class, "run", type);
            return LINKER.upcallStub(run.bindTo(callback), signature, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /// A pointer to a callback that takes three or four arguments, the last of which is for its error.
    static long pointer(int arguments, Callback callback) {
        return pointer((first, second, third, fourth) -> {
            try {
                callback.run(first, second, third, fourth);
            } catch (RuntimeException | Error e) {
                long error = longAt(arguments == 3 ? third : fourth);
                try (Arena arena = Arena.ofConfined()) {
                    invoke(find("error_info_set_code"), error, INVALID_INPUT);
                    invoke(find("error_info_set_text"), error, strings(arena, String.valueOf(e.getMessage())));
                }
            }
        });
    }

    /// An array of DuckDB's strings, each a pointer and a length.
    static long strings(Arena arena, String... texts) {
        var words = new long[2 * texts.length];
        for (int i = 0; i < texts.length; i++) {
            MemorySegment text = arena.allocateFrom(texts[i]);
            words[2 * i] = text.address();
            words[2 * i + 1] = text.byteSize() - 1;
        }
        return arena.allocateFrom(JAVA_LONG, words).address();
    }

    static long longAt(long address) {
        return MEMORY.get(JAVA_LONG, address);
    }

    static String stringAt(long address) {
        return new String(
                MEMORY.asSlice(longAt(address), longAt(address + Long.BYTES)).toArray(JAVA_BYTE), UTF_8);
    }
}
