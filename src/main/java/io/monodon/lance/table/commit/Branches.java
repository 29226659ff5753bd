package io.monodon.lance.table.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.Digests;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.RefNames;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A table's branches. Each is a shallow clone under `tree/`, with a file that records where it began.
public final class Branches {
    private static final List<String> OWN_FOLDERS = List.of(
            ManifestNaming.FOLDER,
            TableFiles.TRANSACTIONS,
            TableFiles.DELETIONS,
            TableFiles.INDEXES,
            TableFiles.UPLOADS,
            TableFiles.DATA);

    private final TableFiles files;
    private final RefFolder refs;

    public Branches(TableFiles files) {
        this.files = files;
        refs = new RefFolder(files.root(), "branches");
    }

    public NavigableMap<String, Branch> list() {
        return refs.list(Branches::parse);
    }

    /// By each branch's name, hexadecimal digits that tell it from a branch that had or will have that name.
    public NavigableMap<String, String> identities() {
        NavigableMap<String, String> identities =
                refs.list(branch -> branch.path("createAt") + " " + branch.path("identifier"));
        identities.replaceAll((name, made) ->
                HexFormat.of().formatHex(Digests.sha256().digest((name + " " + made).getBytes(UTF_8)), 0, Long.BYTES));
        return identities;
    }

    Optional<Branch> find(String name) {
        return refs.find(name).map(Branches::parse);
    }

    private static Branch parse(ObjectNode branch) {
        return new Branch(
                branch.path("parentBranch").textValue(),
                branch.path("parentVersion").asLong(),
                Instant.ofEpochSecond(branch.path("createAt").asLong()),
                branch.path("manifestSize").asLong());
    }

    public static MonodonException notFound(String name) {
        return ErrorCode.BRANCH_NOT_FOUND.error("Branch '" + name + "' does not exist");
    }

    public void create(String name, Snapshot source, VersionLog log) {
        if (RefNames.branch(name) == null) {
            throw ErrorCode.BRANCH_EXISTS.error("Branch '" + name + "' already exists");
        }
        if (Arrays.stream(name.split("/")).skip(1).anyMatch(OWN_FOLDERS::contains)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Branch '" + name + "' would share a folder with another: avoid " + OWN_FOLDERS + " after a '/'");
        }
        source.manifest().checkWritable();
        if (!refs.create(name, describe(source))) {
            throw ErrorCode.BRANCH_EXISTS.error("Branch '" + name + "' already exists");
        }
        // An earlier branch of this name may have been deleted only in part.
        clear(name, Set.of());
        if (new Commits(files.onBranch(name), log).createFrom(source).isEmpty()) {
            throw ErrorCode.BRANCH_EXISTS.error("Branch '" + name + "' already exists");
        }
    }

    private ObjectNode describe(Snapshot source) {
        String parent = source.files().branch();
        ObjectNode branch = RefFolder.object()
                .put("parentBranch", parent)
                .put("parentVersion", source.version())
                .put("createAt", Instant.now().getEpochSecond())
                .put("manifestSize", source.manifest().byteSize());
        branch.putObject("metadata");
        // Upstream's cleanup follows this ancestry to see which versions a branch still needs.
        ArrayNode ancestry = branch.putObject("identifier").putArray("version_mapping");
        if (parent != null) {
            refs.find(parent)
                    .orElseThrow(() -> notFound(parent))
                    .at("/identifier/version_mapping")
                    .forEach(ancestry::add);
        }
        ancestry.addArray()
                .add(source.version())
                .add(UUID.randomUUID().toString().replace("-", ""));
        return branch;
    }

    /// Deletes a branch with its files, unless another branch or a tag needs them.
    public void delete(String name) {
        if (RefNames.branch(name) == null) {
            throw ErrorCode.INVALID_INPUT.error("Branch '" + name + "' cannot be deleted");
        }
        NavigableMap<String, Branch> branches = list();
        if (!branches.containsKey(name)) {
            throw notFound(name);
        }
        var users = new ArrayList<String>();
        branches.forEach((other, branch) -> {
            if (name.equals(branch.parent())) {
                users.add("branch '" + other + "'");
            }
        });
        new Tags(files).list().forEach((other, tag) -> {
            if (name.equals(tag.branch())) {
                users.add("tag '" + other + "'");
            }
        });
        if (!users.isEmpty()) {
            throw ErrorCode.INVALID_STATE.error("Branch '" + name + "' is still needed by " + String.join(", ", users));
        }
        refs.delete(name);
        clear(name, branches.keySet());
    }

    /// Branch `a/b` lies inside the folder of branch `a`, so only a branch's own folders go.
    private void clear(String name, Set<String> others) {
        TableFiles branch = files.onBranch(name);
        for (String folder : OWN_FOLDERS) {
            if (others.stream().noneMatch(other -> (other + "/").startsWith(name + "/" + folder + "/"))) {
                branch.store().deleteFolder(folder);
            }
        }
        new Versions(branch).forget();
        files.cache().forget(branch.store().location());
    }

    /// `parent` is null for main.
    public record Branch(@Nullable String parent, long parentVersion, Instant createdAt, long manifestSize) {}
}
