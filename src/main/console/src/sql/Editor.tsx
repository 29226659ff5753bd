import { autocompletion, closeBrackets, closeBracketsKeymap, insertBracket } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from "react";
import { complete } from "./completion";
import { dialect } from "./dialect";

export interface EditorHandle {
  text(): string;
  replace(text: string): void;
  /** Marks the place that a message ends with, if it does, and moves the cursor there. */
  showMistake(message: string): void;
}

interface Props {
  ref: Ref<EditorHandle>;
  initial: string;
  onChange: (text: string) => void;
  onRun: () => void;
}

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.null, tags.bool], color: "var(--mantine-color-anchor)", fontWeight: "600" },
  { tag: tags.string, color: "var(--sql-string)" },
  { tag: tags.special(tags.string), color: "var(--mantine-color-text)" },
  { tag: [tags.number, tags.typeName], color: "var(--sql-number)" },
  { tag: tags.comment, color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
]);

const look = EditorView.theme({
  "&": { maxHeight: "45dvh", fontSize: "var(--sql-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)", lineHeight: "1.6" },
  ".cm-content": { minHeight: "140px", padding: "10px 0", caretColor: "var(--mantine-color-text)" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--mantine-color-dimmed)", paddingLeft: "8px" },
  ".cm-placeholder": { color: "var(--mantine-color-dimmed)" },
  ".cm-tooltip": { background: "var(--mantine-color-body)", border: "1px solid var(--line)", borderRadius: "6px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--selected)", color: "inherit" },
  ".cm-completionDetail": { color: "var(--mantine-color-dimmed)" },
});

// Typing over a selection, Chromium would keep its colour in a style attribute, which the policy refuses.
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(
      insertBracket(view.state, data) ??
        view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true }),
    );
    return true;
  },
});

function showMistake(view: EditorView, message: string) {
  const [, line, column] = /\(line (\d+), column (\d+)\)$/.exec(message)?.map(Number) ?? [];
  if (!line || !column || line > view.state.doc.lines) return;
  const { from: start, to: end } = view.state.doc.line(line);
  const from = Math.min(start + column - 1, end);
  const to = Math.max(view.state.wordAt(from)?.to ?? 0, Math.min(from + 1, end));
  view.dispatch(setDiagnostics(view.state, [{ from, to, severity: "error", message }]), {
    selection: { anchor: from },
    scrollIntoView: true,
  });
  view.focus();
}

export function Editor({ ref, initial, onChange, onRun }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const first = useRef(initial);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(onRun);

  useEffect(() => {
    if (!host.current) return;
    // Outside a shadow root CodeMirror writes a style element, which the content security policy refuses.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const view = new EditorView({
      root,
      parent: root,
      doc: first.current,
      selection: { anchor: first.current.length },
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: () => (run(), true) },
          { key: "Ctrl-Enter", run: () => (run(), true) },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        dialect.language,
        autocompletion({ override: [complete], icons: false }),
        history(),
        closeBrackets(),
        bracketMatching(),
        lineNumbers(),
        tooltips({ position: "fixed" }),
        placeholder("SELECT * FROM namespace.table"),
        syntaxHighlighting(colors),
        look,
        typingOverSelection,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Statement" }),
        // The page's shortcuts cannot see into the shadow root, and would take a slash for theirs.
        EditorView.domEventObservers({ keydown: (event) => void (event.key === "/" && event.stopPropagation()) }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          changed(state.doc.toString());
          view.dispatch(setDiagnostics(state, []));
        }),
      ],
    });
    editor.current = view;
    view.focus();
    return () => view.destroy();
  }, []);

  useImperativeHandle(ref, () => ({
    text: () => editor.current?.state.doc.toString() ?? "",
    replace(text) {
      const view = editor.current;
      if (!view) return;
      const insert = view.state.toText(text);
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length } });
      view.focus();
    },
    showMistake: (message) => editor.current && showMistake(editor.current, message),
  }));

  return <div ref={host} className="editor" />;
}
