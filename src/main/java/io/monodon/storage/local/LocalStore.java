package io.monodon.storage.local;

import static java.util.Objects.requireNonNull;

import io.monodon.base.CoreUse;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import io.monodon.storage.StorageProvider;
import io.monodon.storage.StoredFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/// A folder on local disk. Writes sync the file and then its folder, so that the name survives a power cut too.
public final class LocalStore implements ObjectStore {
    /// Clients reach local files by their own rights, so there is nothing to describe or vend.
    public static final StorageProvider PROVIDER = folder -> new LocalStore(Path.of(folder.text()));

    private static final String TEMPORARY_PREFIX = ".tmp-";

    private final Path root;
    private final LongConsumer meter;

    public LocalStore(Path root) {
        this(root, _ -> {});
    }

    private LocalStore(Path root, LongConsumer meter) {
        this.meter = meter;
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public StorageProvider provider() {
        return PROVIDER;
    }

    @Override
    public ObjectStore child(String folder) {
        return new LocalStore(resolve(folder), meter);
    }

    @Override
    public ObjectStore metered(LongConsumer meter) {
        return new LocalStore(root, meter);
    }

    @Override
    public StoredFile open(String path, long size) {
        try {
            return new MappedFile(resolve(path));
        } catch (NoSuchFileException _) {
            throw missing(path);
        } catch (IOException e) {
            throw failure("open", resolve(path), e);
        }
    }

    @Override
    public Optional<byte[]> find(String path) {
        try {
            return Optional.of(Files.readAllBytes(resolve(path)));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", resolve(path), e);
        }
    }

    @Override
    public Optional<ObjectInfo> stat(String path) {
        Path file = resolve(path);
        // Every Lance read probes for a version that is not there, and this check throws nothing.
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            return Optional.of(describe(file, Files.readAttributes(file, BasicFileAttributes.class)));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", file, e);
        }
    }

    @Override
    public List<ObjectInfo> list(String folder) {
        var objects = new ArrayList<ObjectInfo>();
        walk("list", folder, new Walker() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (!file.getFileName().toString().startsWith(TEMPORARY_PREFIX)) {
                    objects.add(describe(file, attributes));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return objects;
    }

    @Override
    public boolean isEmpty() {
        var empty = new AtomicBoolean(true);
        walk("list", "", new Walker() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                empty.set(false);
                return FileVisitResult.TERMINATE;
            }
        });
        return empty.get();
    }

    /// Also fails when the disk is full or read-only.
    @Override
    public void probe() {
        Path file = resolve("probe");
        try {
            Files.delete(writeAside(file, new byte[1]));
        } catch (IOException e) {
            throw failure("write in", root, e);
        }
    }

    @Override
    public List<String> firstNames(String folder, int limit) {
        try (Stream<Path> files = Files.list(resolve(folder))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith(TEMPORARY_PREFIX))
                    .sorted()
                    .limit(limit)
                    .toList();
        } catch (NoSuchFileException _) {
            return List.of();
        } catch (IOException e) {
            throw failure("list", resolve(folder), e);
        }
    }

    @Override
    public OptionalLong changeStamp(String folder) {
        try {
            return OptionalLong.of(Files.getLastModifiedTime(resolve(folder)).to(TimeUnit.NANOSECONDS));
        } catch (NoSuchFileException _) {
            return OptionalLong.of(0);
        } catch (IOException e) {
            throw failure("read", resolve(folder), e);
        }
    }

    @Override
    public ObjectWriter create(String path) {
        Path file = resolve(path);
        try {
            createFolderOf(file);
            return new LocalWriter(file, meter);
        } catch (IOException e) {
            throw failure("create", file, e);
        }
    }

    @Override
    public void put(String path, byte[] bytes) {
        Path file = resolve(path);
        try {
            Files.move(writeAside(file, bytes), file, StandardCopyOption.ATOMIC_MOVE);
            syncFolderOf(file);
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        Path file = resolve(path);
        return link(file, writeAside(file, bytes));
    }

    @Override
    public Staged stage(String path, byte[] bytes) {
        Path file = resolve(path);
        Started<Path> aside = Workers.start(() -> writeAside(file, bytes));
        return new Staged() {
            @Override
            public boolean publish() {
                return link(file, aside.join());
            }

            // Cleanup removes a file that stays.
            @Override
            public void close() {
                aside.discard(left -> FileUtils.deleteQuietly(left.toFile()));
            }
        };
    }

    /// Unlike a rename, a link fails when the name is taken.
    private static boolean link(Path file, Path aside) {
        try {
            try {
                Files.createLink(file, aside);
                return true;
            } catch (FileAlreadyExistsException _) {
                return false;
            } finally {
                Files.deleteIfExists(aside);
                syncFolderOf(file);
            }
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    @Override
    public void createFolder(String folder) {
        try {
            createFolderOf(resolve(folder).resolve("file"));
        } catch (IOException e) {
            throw failure("create", resolve(folder), e);
        }
    }

    @Override
    public void delete(String path) {
        try {
            Files.deleteIfExists(resolve(path));
        } catch (IOException e) {
            throw failure("delete", resolve(path), e);
        }
    }

    @Override
    public void deleteFolder(String folder) {
        walk("delete", folder, new Walker() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.deleteIfExists(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException e) throws IOException {
                Files.deleteIfExists(directory);
                return super.postVisitDirectory(directory, e);
            }
        });
    }

    @Override
    public void deleteUnfinished(Instant before) {
        walk("delete in", "", new Walker() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (file.getFileName().toString().startsWith(TEMPORARY_PREFIX)
                        && attributes.lastModifiedTime().toInstant().isBefore(before)) {
                    Files.deleteIfExists(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private Path resolve(String path) {
        return root.resolve(ObjectStore.checked(path));
    }

    private ObjectInfo describe(Path file, BasicFileAttributes attributes) {
        return new ObjectInfo(
                root.relativize(file).toString(),
                attributes.size(),
                attributes.lastModifiedTime().toInstant(),
                "");
    }

    private void walk(String action, String folder, Walker walker) {
        Path start = folder.isEmpty() ? root : resolve(folder);
        try {
            Files.walkFileTree(start, walker);
        } catch (IOException e) {
            throw failure(action, start, e);
        }
    }

    /// Writes the bytes under a passing name. That lies in the root, so that the [#changeStamp] of the file's
    /// folder moves only when the file appears.
    private Path writeAside(Path file, byte[] bytes) {
        Path aside = root.resolve(TEMPORARY_PREFIX + UUID.randomUUID());
        try {
            createFolderOf(file);
            try (var channel = FileChannel.open(aside, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                LocalWriter.writeFully(channel, MemorySegment.ofArray(bytes));
                CoreUse.sync(channel, false);
                meter.accept(bytes.length);
                return aside;
            } catch (IOException e) {
                Files.deleteIfExists(aside);
                throw e;
            }
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    private static void createFolderOf(Path file) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            createFolderOf(folder);
            Files.createDirectories(folder);
            syncFolderOf(folder);
        }
    }

    static void syncFolderOf(Path file) throws IOException {
        try (var folder = FileChannel.open(file.getParent())) {
            CoreUse.sync(folder, true);
        }
    }

    static MonodonException failure(String action, Path path, IOException cause) {
        return ErrorCode.UNAVAILABLE.error("Cannot " + action + " " + path + ": " + cause, cause);
    }

    /// Passes over files that another writer removes during the walk.
    private static class Walker extends SimpleFileVisitor<Path> {
        @Override
        public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
            }
            throw e;
        }
    }
}
