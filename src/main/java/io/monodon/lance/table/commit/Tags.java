package io.monodon.lance.table.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.lance.table.RefNames;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import java.time.Instant;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/// Names for versions, shared by all branches of a table.
public final class Tags {
    private final RefFolder refs;

    public Tags(TableFiles files) {
        refs = new RefFolder(files.root(), "tags");
    }

    public NavigableMap<String, Tag> list() {
        return refs.list(Tags::parse);
    }

    public Tag read(String name) {
        return parse(existing(name));
    }

    public void create(String name, Snapshot target) {
        ObjectNode tag = RefFolder.object().put("createdAt", Instant.now().toString());
        tag.putObject("metadata");
        if (!refs.create(RefNames.tag(name), pointed(tag, target))) {
            throw ErrorCode.TAG_EXISTS.error("Tag '" + name + "' already exists");
        }
        if (isGone(target)) {
            refs.delete(name);
            throw new Versions(target.files()).notFound(target.version());
        }
    }

    public void update(String name, Snapshot target) {
        ObjectNode before = existing(name);
        refs.replace(name, pointed(before.deepCopy(), target));
        if (isGone(target)) {
            refs.replace(name, before);
            throw new Versions(target.files()).notFound(target.version());
        }
    }

    /// A cleanup that read the tags just before may have deleted the version.
    private static boolean isGone(Snapshot target) {
        return new Versions(target.files()).describe(target.version()).isEmpty();
    }

    public void delete(String name) {
        existing(name);
        refs.delete(name);
    }

    private ObjectNode existing(String name) {
        return refs.find(RefNames.tag(name))
                .orElseThrow(() -> ErrorCode.TAG_NOT_FOUND.error("Tag '" + name + "' does not exist"));
    }

    private static ObjectNode pointed(ObjectNode tag, Snapshot target) {
        return tag.put("branch", target.files().branch())
                .put("version", target.version())
                .put("manifestSize", target.manifest().byteSize())
                .put("updatedAt", Instant.now().toString());
    }

    private static Tag parse(ObjectNode tag) {
        return new Tag(
                tag.path("branch").textValue(),
                tag.path("version").asLong(),
                tag.path("manifestSize").asLong());
    }

    /// `branch` is null for main.
    public record Tag(@Nullable String branch, long version, long manifestSize) {}
}
