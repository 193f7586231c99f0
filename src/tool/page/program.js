// The IR pane: the program at one step, function by function, as a graph or as text.
const changeSigns = { kept: " ", added: "+", removed: "\u2212", replaced: "\u2212", rewritten: "~", hoisted: "\u2191" };

function addCounts(parent, counts) {
  for (const column of ["added", "removed", "rewritten"]) {
    const kind = column === "rewritten" && counts.rewritten === 0 ? "hoisted" : column;
    add(parent, "span", { className: column, textContent: counts[kind] > 0 ? changeSigns[kind] + counts[kind] : "" });
  }
}

const program = {
  scroller: scrollerOf("program"),
  step: null,
  isGraph: true,
  showsOnlyChanges: false,
  showsCalls: false,
  query: "",
  /** The identities of the folded constructs, which so stay folded from step to step. */
  folded: new Set(),
  /** For each view its element, and for each row that is drawn its line. */
  sections: new Map(),
  lines: new Map(),

  show(step) {
    this.step = step;
    this.sections.clear();
    this.lines.clear();
    this.scroller.replaceChildren();
    this.scroller.scrollTo(0, 0);
    if (step.callGraph !== undefined && !this.showsOnlyChanges) this.addCallGraph();
    const isAnyChanged = step.views.some(view => view.isChanged);
    for (const view of step.views) {
      if (view.isChanged || !this.showsOnlyChanges) this.addFunction(view, isAnyChanged ? view.isChanged && !view.hasGone : true);
    }
    if (this.sections.size === 0) add(this.scroller, "p", { className: "notice", textContent: "There are no changes at this step." });
  },

  addCallGraph() {
    const section = add(this.scroller, "details", { className: "calls", open: this.showsCalls });
    section.ontoggle = () => this.showsCalls = section.open;
    add(section, "summary", { textContent: "Calls" });
    // Graphviz wrote this, from names that were escaped.
    add(section, "div", { innerHTML: report.callGraphs[this.step.callGraph] });
    for (const node of section.querySelectorAll(".node")) {
      const view = this.step.views.find(each => `fn${each.number}` === node.querySelector("title").textContent);
      node.classList.toggle("changed", view.isChanged);
      node.onclick = () => this.open(view).scrollIntoView();
    }
  },

  addFunction(view, isOpen) {
    const section = add(this.scroller, "details", { className: "function", ontoggle: () => section.open && this.open(view) });
    const summary = add(section, "summary", { textContent: view.heading + (view.hasGone ? " has gone" : view.isMain ? " (main)" : "") });
    addCounts(summary, view.counts);
    if (instructionsByFunction.has(view.number))
      add(summary, "span", { className: "total", textContent: `${instructionsByFunction.get(view.number)} in the end` });
    this.sections.set(view, section);
    if (isOpen) this.open(view);
  },

  /** A function is drawn only when it is first opened. */
  open(view) {
    const section = this.sections.get(view);
    if (!section) return;  // it was toggled at an earlier step
    section.open = true;
    if (section.children.length === 1) this.draw(view);
    return section;
  },

  draw(view) {
    const section = this.sections.get(view), { scrollLeft, scrollTop } = this.scroller;
    section.children[1]?.remove();
    for (const row of view.rows) this.lines.delete(row);
    if (this.isGraph) {
      const toggle = ({ identity }) => {
        if (!this.folded.delete(identity)) this.folded.add(identity);
        this.draw(view);
      };
      drawGraph(section, view, { folded: this.folded, addRow: (parent, row) => this.addRow(parent, row, ""), toggle });
    } else {
      this.list(add(section, "div"), view);
    }
    this.scroller.scrollTo(scrollLeft, scrollTop);
  },

  list(parent, view) {
    let depth = 0;
    const indent = () => "  ".repeat(Math.min(depth, 32));
    const addBrace = text => this.showsOnlyChanges ||
      add(parent, "div", { className: "line", textContent: " ".repeat(7) + indent() + text });
    for (const block of view.blocks) {
      for (const row of block.rows) {
        if (this.showsOnlyChanges && !isChange(row)) continue;
        const line = this.addRow(parent, row, indent());
        if (row === openerOf(block)) line.append(" {");
        if (row.reason) add(line, "span", { className: "reason", textContent: `  ${row.reason}` });
      }
      const next = view.blocks[block.order + 1];
      if (block.exit === "else" || block.exit === "close") --depth;
      if (block.exit === "close") addBrace("}");
      if (block.exit === "else" && (next.exit !== "close" || next.rows.length > 0)) addBrace("} else {");
      if (["if", "loop", "else"].includes(block.exit)) ++depth;
    }
  },

  addRow(parent, row, indent) {
    const line = add(parent, "div", {
      className: `line ${row.change}${row.endsBlock ? " ends" : ""}`,
      title: [row.text, row.place && `${fileNames[row.file]}:${row.line}`, row.reason].filter(Boolean).join("\n"),
      onclick: () => isSelectingText() || selection.chooseRows("program", [row]),
    });
    add(line, "span", { className: "number", textContent: row.line ?? "" });
    line.append(`${this.isGraph ? " " : ""}${changeSigns[row.change]} ${indent}${row.text}`);
    this.lines.set(row, line);
    this.mark(line, row);
    return line;
  },

  matchesQuery(row) {
    return this.query !== "" && row.text.toLowerCase().includes(this.query.toLowerCase());
  },
  mark(line, row) {
    selection.mark(line, [row]);
    line.classList.toggle("found", this.matchesQuery(row));
  },
  markAll() {
    for (const [row, line] of this.lines) this.mark(line, row);
  },

  /** Each {view, row} for which `test(row, rowBefore)` holds, even if it is folded away. */
  find(test) {
    return [...this.sections.keys()].flatMap(view => view.rows
      .filter((row, index) => (!this.showsOnlyChanges || isChange(row)) && test(row, view.rows[index - 1]))
      .map(row => ({ view, row })));
  },

  /** Opens and unfolds what hides a row, and scrolls to it. Returns its line. */
  reveal({ view, row }) {
    this.open(view);
    if (!this.lines.has(row)) {
      for (const { identity } of openersAround(view, row)) this.folded.delete(identity);
      this.draw(view);
    }
    bringIntoView(this.lines.get(row));
    return this.lines.get(row);
  },

  revealSelection() {
    const found = this.find(row => selection.identities.has(row.identity))[0] ?? this.find(row => selection.places.has(row.place))[0];
    if (found) this.reveal(found);
  },

  fold(identities) {
    this.folded = new Set(identities);
    for (const [view, section] of this.sections) {
      if (section.children.length > 1) this.draw(view);
    }
  },
};

selection.listeners.push(() => {
  program.markAll();
  if (selection.pane !== "program") program.revealSelection();
});
