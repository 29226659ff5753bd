import { Kbd, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useHotkeys } from "@mantine/hooks";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronRight, Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent } from "react";
import { above } from "../api/names";
import { go, href } from "../route";
import { KindIcon } from "../ui/bits";
import { useMatches, useNodes } from "./useNodes";

const HEIGHT = 30;
const INDENT = 14;

/** Namespaces and tables, of which only the lines in view are drawn. */
export function Tree({ selected }: { selected?: string }) {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const tree = useNodes(selected);
  const matches = useMatches(useDebouncedValue(query, 120)[0]);
  const nodes = matches ?? tree.nodes;
  const lines = useVirtualizer({
    count: nodes.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => HEIGHT,
    overscan: 20,
  });
  const inView = lines.getVirtualItems().flatMap(({ index }) => (nodes[index] ? [{ index, node: nodes[index] }] : []));

  useEffect(() => inView.forEach(({ node }) => "load" in node && node.load?.()));
  // The keys go on from the entry that is shown, wherever it was chosen.
  const shown = matches ? -1 : nodes.findIndex((node) => "item" in node && node.item.id === selected);
  const isListed = shown >= 0;
  const reveal = useEffectEvent(() => isListed && move(shown));
  useEffect(() => void reveal(), [selected, isListed]);
  const focus = () => input.current?.select();
  useHotkeys([
    ["/", focus],
    ["mod+K", focus],
  ]);

  function move(index: number) {
    const within = Math.max(0, Math.min(nodes.length - 1, index));
    setActive(within);
    lines.scrollToIndex(within);
  }

  function search(text: string) {
    setQuery(text);
    move(0);
  }

  function onKeyDown(event: KeyboardEvent) {
    const node = nodes[active];
    const entry = node && "item" in node ? node : undefined;
    const folder = !matches && entry?.item.kind === "namespace" ? entry : undefined;
    const parent = () => nodes.findLastIndex((other, index) => index < active && other.depth < (node?.depth ?? 0));
    const action = {
      ArrowDown: () => move(active + 1),
      ArrowUp: () => move(active - 1),
      Enter: () => entry && go({ entry: entry.item.id }),
      Escape: () => search(""),
      // While there is text to edit, these keys are the text's.
      ...(!query && {
        ArrowRight: () => folder && (folder.open ? move(active + 1) : tree.setOpen(folder.item.id, true)),
        ArrowLeft: () => (folder?.open ? tree.setOpen(folder.item.id, false) : node?.depth && move(parent())),
        Home: () => move(0),
        End: () => move(Infinity),
      }),
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  return (
    <aside onKeyDown={onKeyDown}>
      <TextInput
        ref={input}
        m="sm"
        aria-label="Find a table or namespace"
        aria-controls="tree"
        aria-activedescendant={`node-${active}`}
        placeholder="Find a table"
        leftSection={<Search />}
        rightSection={<Kbd size="xs">/</Kbd>}
        value={query}
        onChange={(event) => search(event.target.value)}
      />
      <div
        ref={scroller}
        id="tree"
        className="tree"
        role="tree"
        aria-label="Catalog"
        aria-activedescendant={`node-${active}`}
        tabIndex={0}
      >
        <div style={{ position: "relative", height: lines.getTotalSize() }}>
          {inView.map(({ index, node }) => {
            const line = {
              id: `node-${index}`,
              className: "node",
              role: "treeitem",
              "aria-level": node.depth + 1,
              "data-active": index === active,
              style: { top: index * HEIGHT, paddingLeft: 6 + node.depth * INDENT },
            };
            if ("note" in node) {
              return (
                <Text key={index} {...line} c="dimmed" size="sm" ml={22} title={node.note}>
                  {node.note}
                </Text>
              );
            }
            const { item, open } = node;
            const isFolder = !matches && item.kind === "namespace";
            const Chevron = open ? ChevronDown : ChevronRight;
            return (
              <a
                key={index}
                {...line}
                href={href({ entry: item.id })}
                title={item.id}
                tabIndex={-1}
                aria-selected={item.id === selected}
                aria-expanded={isFolder ? open : undefined}
                onClick={() => {
                  setActive(index);
                  if (isFolder) tree.setOpen(item.id, !open || item.id !== selected);
                }}
              >
                {!matches && (
                  <Chevron
                    visibility={isFolder ? "visible" : "hidden"}
                    opacity={0.6}
                    onClick={(event) => {
                      event.preventDefault();
                      event.stopPropagation();
                      tree.setOpen(item.id, !open);
                    }}
                  />
                )}
                <KindIcon kind={item.kind} />
                <Text span inherit truncate>
                  {item.name}
                </Text>
                {matches && (
                  <Text span c="dimmed" size="xs" truncate flex="1 1 0" ta="right">
                    {above(item.id).slice(1).at(-1)}
                  </Text>
                )}
              </a>
            );
          })}
        </div>
      </div>
    </aside>
  );
}
