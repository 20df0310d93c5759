// Writes each fault out under its line, since a phone or a keyboard cannot hover.
import { forEachDiagnostic, setDiagnostics, setDiagnosticsEffect, type Diagnostic } from "@codemirror/lint";
import { StateField, type EditorState, type Range, type TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import { spanIn, type Mark } from "./marks.ts";

export interface Remark extends Mark {
  severity: "error" | "warning";
}

class RemarkWidget extends WidgetType {
  constructor(readonly diagnostic: Diagnostic) {
    super();
  }

  override eq({ diagnostic }: RemarkWidget): boolean {
    return diagnostic.message === this.diagnostic.message && diagnostic.severity === this.diagnostic.severity;
  }

  toDOM(): HTMLElement {
    const { message, severity } = this.diagnostic;
    return Object.assign(document.createElement("div"), { className: `remark ${severity}`, textContent: message });
  }
}

function widgetsOf(state: EditorState): DecorationSet {
  const widgets: Range<Decoration>[] = [];
  forEachDiagnostic(state, (diagnostic, from) => {
    const widget = Decoration.widget({ widget: new RemarkWidget(diagnostic), block: true, side: 1 });
    widgets.push(widget.range(state.doc.lineAt(from).to));
  });
  return Decoration.set(widgets, true);
}

export const remarksUnderLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (widgets, { docChanged, effects, state }) =>
    docChanged || effects.some((effect) => effect.is(setDiagnosticsEffect)) ? widgetsOf(state) : widgets,
  provide: (field) => EditorView.decorations.from(field),
});

export function rangeOf({ doc }: EditorState, { line = 1, cause }: Mark): { from: number; to: number } {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  const [start, end] = spanIn(text, cause);
  return { from: from + start, to: from + end };
}

export const showing = (state: EditorState, remarks: Remark[]): TransactionSpec =>
  setDiagnostics(
    state,
    remarks.map((remark) => ({ ...rangeOf(state, remark), severity: remark.severity, message: remark.cause })),
  );
