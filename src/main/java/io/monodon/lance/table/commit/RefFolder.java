package io.monodon.lance.table.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.storage.ObjectStore;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/// One of the folders under `_refs`, with a JSON file for each name. Native clients write there too.
final class RefFolder {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SUFFIX = ".json";

    private final ObjectStore root;
    private final String folder;

    RefFolder(ObjectStore root, String kind) {
        this.root = root;
        folder = "_refs/" + kind;
    }

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    <T> NavigableMap<String, T> list(Function<ObjectNode, T> parse) {
        var refs = new TreeMap<String, T>();
        for (String file : root.firstNames(folder, Integer.MAX_VALUE)) {
            if (file.endsWith(SUFFIX)) {
                String name = URLDecoder.decode(file.substring(0, file.length() - SUFFIX.length()), UTF_8);
                find(name).ifPresent(ref -> refs.put(name, parse.apply(ref)));
            }
        }
        return refs;
    }

    Optional<ObjectNode> find(String name) {
        return root.find(path(name)).map(bytes -> {
            try {
                return JSON.readValue(bytes, ObjectNode.class);
            } catch (IOException e) {
                throw ErrorCode.DAMAGED_FILE.error("File " + root.location() + "/" + path(name) + " is damaged", e);
            }
        });
    }

    boolean create(String name, ObjectNode ref) {
        return root.putIfAbsent(path(name), ref.toPrettyString().getBytes(UTF_8));
    }

    void replace(String name, ObjectNode ref) {
        root.put(path(name), ref.toPrettyString().getBytes(UTF_8));
    }

    void delete(String name) {
        root.delete(path(name));
    }

    private String path(String name) {
        return folder + "/" + URLEncoder.encode(name, UTF_8) + SUFFIX;
    }
}
