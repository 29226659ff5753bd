package io.monodon.transfer;

import io.monodon.base.ErrorCode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// What the names of an import's files say about them: which hold rows, and which are cards and leftovers.
public final class Folder {
    /// Hidden files, and what Spark, Hadoop, Python and archivers keep beside their output.
    private static final Pattern LEFTOVER =
            Pattern.compile("(^|/)(\\.[^./]|(_temporary|__MACOSX|__pycache__)/)|(^|/)(Thumbs\\.db|desktop\\.ini)$");

    /// What describes a data set, and the markers beside a table's files.
    private static final Pattern CARD = Pattern.compile(
            "(?i)(^|/)(readme|licen[cs]e|citation|notice|changelog)(\\.(md|txt|rst|cff|bib))?$|\\.(md|py|crc)$|(^|/)_[^/.]*$"
                    + "|(^|/)(dataset_infos?|dataset_dict)\\.json$");

    /// What Hugging Face's `save_to_disk` puts beside its `dataset_info.json`.
    private static final Pattern SAVED_STATE = Pattern.compile("(^|/)(state\\.json|cache-[^/]*\\.arrow)$");

    /// Their folders also hold files whose rows have been deleted or replaced.
    private static final Pattern TABLE_LOG = Pattern.compile(
            "(^|/)(_delta_log/|\\.hoodie/|_versions/[^/]*\\.manifest$|metadata/[^/]*\\.metadata\\.json$)");

    private static final Pattern METADATA = Pattern.compile("(^|/)metadata\\.(jsonl|csv|parquet)$");
    private static final Pattern SPLIT = Pattern.compile("(?:^|[/_.-])(train|test|validation|valid|val|dev)(?=[/_.-])");

    private Folder() {}

    public static boolean isLeftover(String name) {
        return LEFTOVER.matcher(name).find();
    }

    /// Fails for the folder of a table whose log says which of its files count.
    public static void checkPlain(String name) {
        if (TABLE_LOG.matcher(name).find()) {
            throw ErrorCode.INVALID_INPUT.error(name
                    + " is part of a Delta, Hudi, Iceberg or Lance table, whose folder also holds deleted rows."
                    + " Register an Iceberg or Lance table, and export any other first");
        }
    }

    /// The files that are neither leftovers nor cards.
    static Set<String> content(Collection<String> names) {
        Set<String> saved = names.stream()
                .filter(name -> ("/" + name).endsWith("/dataset_info.json"))
                .map(Folder::parentOf)
                .collect(Collectors.toSet());
        return names.stream()
                .filter(name -> !isLeftover(name) && !CARD.matcher(name).find())
                .filter(name -> !(SAVED_STATE.matcher(name).find() && saved.contains(parentOf(name))))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /// With its slash, or empty.
    static String parentOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    /// Whether each file is simply a row, with nothing that describes or labels it.
    public static boolean isLoose(Collection<String> names) {
        Set<String> content = content(names);
        return content.stream().noneMatch(name -> FileFormat.ofInput(name).isPresent() || isBare(name))
                && labels(content).isEmpty();
    }

    /// Hive gives its files no extension.
    static boolean isBare(String name) {
        return name.matches("(.*/)?(\\d{6}_\\d+|part-|\\d{8}_\\d{6}_)[^./]*");
    }

    /// Whether it lists the files beside it, as in Hugging Face's folders of images and sounds.
    static boolean isMetadata(String name) {
        return METADATA.matcher(name).find();
    }

    /// The split of each file, if each has one and there are several.
    static Map<String, String> splits(Collection<String> names) {
        var splits = new HashMap<String, String>();
        for (String name : names) {
            SPLIT.matcher(name.replaceAll("[^/]*=[^/]*/", ""))
                    .results()
                    .reduce((_, last) -> last)
                    .ifPresent(split -> splits.put(name, split.group(1)));
        }
        return splits.size() == names.size() && Set.copyOf(splits.values()).size() > 1 ? splits : Map.of();
    }

    /// The class of each file, if they are pictures, sounds or films in several folders that are all as deep.
    static Map<String, String> labels(Collection<String> names) {
        var labels = new HashMap<String, String>();
        var depths = new HashSet<Integer>();
        for (String name : names) {
            List<String> parts = List.of(name.split("/"));
            if (parts.size() < 2
                    || !Objects.toString(BlobInput.mediaType(name), "").matches("(image|audio|video)/.*")) {
                return Map.of();
            }
            labels.put(name, parts.get(parts.size() - 2));
            depths.add(parts.size());
        }
        Set<String> classes = Set.copyOf(labels.values());
        return depths.size() == 1 && classes.size() > 1 ? labels : Map.of();
    }
}
