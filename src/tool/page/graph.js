// Draws a function's control-flow graph. Its blocks nest, so no search for a layout is needed: they
// go down the page in order, the arms of a branch stand side by side, and a loop's edges run on
// rails to the left of its body. That takes one walk, so folding can simply draw it again.
const metrics = {
  row: 18, blockTitle: 14, gap: 26, margin: 10, mostColumns: 72,
  // From a block's left side: its edges, a lone arm, the rail of a loop's repeats, and its body.
  port: 16, armIndent: 32, repeatRail: 30, bodyIndent: 42,
  column: (() => {
    const context = document.createElement("canvas").getContext("2d");
    context.font = getComputedStyle(document.documentElement).getPropertyValue("--code");
    return context.measureText("0").width;
  })(),
};

/** The blocks as a tree of {block, parts, inside}, where each part is an arm or a loop's body. */
function nest(blocks) {
  const top = [], open = [];
  let sequence = top;
  for (const block of blocks) {
    const node = { block, parts: [] };
    sequence.push(node);
    if (block.exit === "if" || block.exit === "loop") open.push({ node, outer: sequence });
    if (["if", "loop", "else"].includes(block.exit)) open.at(-1).node.parts.push(sequence = []);
    if (block.exit === "close") {
      const { node: opener, outer } = open.pop();
      opener.inside = { first: opener.block.order + 1, end: block.order + 1 };
      sequence = outer;
    }
  }
  return top;
}

/** The `if` or `loop` with which a block opens a construct. Its identity says whether that is folded. */
const openerOf = block => ["if", "loop"].includes(block.exit) ? block.rows.findLast(isPresent) : undefined;

/** The openers of the constructs around a row. */
function openersAround(view, row) {
  const open = [];
  for (const block of view.blocks) {
    if (block.rows.includes(row)) break;
    if (openerOf(block)) open.push(openerOf(block));
    if (block.exit === "close") open.pop();
  }
  return open;
}

class Layout {
  /** By the block's order: {block, x, y, width, height, to, loop, hidden}. Bare arms have none. */
  boxes = new Map();
  loopFrames = [];

  constructor(view, folded) {
    Object.assign(this, { view, folded });
    this.size = this.place(nest(view.blocks), metrics.margin, metrics.margin, null);
  }

  /** Returns the right side and the bottom of a sequence. */
  place(sequence, x, top, loop) {
    let right = x, y = top;
    for (const node of sequence) {
      const box = this.addBox(node, x, y, loop);
      let extent = { right: x + box.width, bottom: y + box.height };
      right = Math.max(right, extent.right);
      if (node.inside && !box.hidden) {
        const below = extent.bottom + metrics.gap;
        extent = node.block.exit === "loop" ? this.placeBody(node, x, below) : this.placeArms(node, x, below, loop);
      }
      right = Math.max(right, extent.right);
      y = extent.bottom + metrics.gap;
    }
    return { right, bottom: y - metrics.gap };
  }

  addBox({ block, inside }, x, y, loop) {
    const hidden = inside && this.folded.has(openerOf(block).identity) &&
      this.view.blocks.slice(inside.first, inside.end).flatMap(each => each.rows);
    const gutter = inside ? 13 : 10;
    const columns = block.rows.reduce((most, row) => Math.max(most, gutter + row.text.length), hidden ? 38 : 6);
    const box = {
      block, x, y, loop, hidden, to: hidden ? [inside.end] : block.to,
      width: Math.ceil(Math.min(columns, metrics.mostColumns) * metrics.column),
      height: metrics.blockTitle + metrics.row * (block.rows.length + (hidden ? 1 : 0)),
    };
    this.boxes.set(block.order, box);
    return box;
  }

  placeBody({ parts: [body] }, x, y) {
    const { right, bottom } = this.place(body, x + metrics.bodyIndent, y, { x });
    const frame = { x: x + 6, y: y - 6, width: right - x, height: bottom - y + 22 };
    this.loopFrames.push(frame);
    return { right: frame.x + frame.width, bottom: frame.y + frame.height - 8 };
  }

  /** Whether a sequence breaks out of the loop around it, or continues it. */
  jumpsInLoop(sequence) {
    return sequence.some(node => node.jumps ??= node.block.jumps === true ||
      (node.block.exit === "if" && node.parts.some(arm => this.jumpsInLoop(arm))));
  }

  /** An arm with nothing in it is only an edge, which runs straight down past the other. */
  placeArms({ parts }, x, y, loop) {
    const drawn = parts.filter(arm => arm.length > 1 || arm[0].block.rows.length > 0);
    let left = drawn.length === 2 ? x : x + metrics.armIndent, bottom = y - metrics.gap;
    for (const arm of drawn) {
      // A jump's edge runs left to its loop's rail, so it must clear the arm on that side.
      const extent = this.place(arm, left, this.jumpsInLoop(arm) ? bottom + metrics.gap : y, loop);
      left = extent.right + metrics.gap;
      bottom = Math.max(bottom, extent.bottom);
    }
    return { right: left - metrics.gap, bottom };
  }

  /** Each edge as {kind, path, label?}. */
  *edges() {
    for (const from of this.boxes.values()) {
      for (const [position, order] of from.to.entries()) {
        const to = this.boxes.get(order) ?? this.boxes.get(this.view.blocks[order].to[0]);
        if (to) yield this.route(from, to, from.to.length === 2 ? ["true", "false"][position] : "");
      }
    }
  }

  route(from, to, outcome) {
    const bottom = from.y + from.height, start = `M${from.x + metrics.port} ${bottom}`, end = to.x + metrics.port;
    if (to.block.order <= from.block.order)
      return { kind: "repeat", path: `${start}v9H${from.loop.x + metrics.repeatRail}V${to.y + 7}H${to.x}` };
    if (from.block.jumps) return { kind: "break", path: `${start}v9H${end}V${to.y}` };
    const label = outcome && { text: outcome[0].toUpperCase(), x: to.x === from.x ? end - 12 : end + 6, y: bottom + metrics.gap - 3 };
    // Arms part just below their test, and meet just above the block after them.
    const turn = outcome ? bottom + metrics.gap / 2 : to.y - metrics.gap / 2;
    return { kind: outcome, label, path: `${start}V${turn}H${end}V${to.y}` };
  }
}

function addShape(parent, tag, attributes) {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

/** `addRow(parent, row)` makes a statement's line, and `toggle(opener)` folds or unfolds a construct. */
function drawGraph(parent, view, { folded, addRow, toggle }) {
  const layout = new Layout(view, folded);
  const width = layout.size.right + metrics.margin, height = layout.size.bottom + metrics.margin;
  const graph = add(parent, "div", { className: "graph", style: `width: ${width}px; height: ${height}px` });
  const lines = addShape(graph, "svg", { width, height });
  for (const frame of layout.loopFrames) addShape(lines, "rect", frame);
  for (const { kind, path, label } of layout.edges()) {
    addShape(lines, "path", { class: kind, d: path });
    if (label) addShape(lines, "text", { x: label.x, y: label.y }).textContent = label.text;
  }
  for (const box of layout.boxes.values()) {
    const style = `left: ${box.x}px; top: ${box.y}px; width: ${box.width}px; height: ${box.height}px`;
    const element = add(graph, "div", { className: "block", style });
    add(element, "b", { textContent: `b${box.block.order}` });
    const opener = openerOf(box.block);
    for (const row of box.block.rows) {
      const line = addRow(element, row);
      if (row !== opener) continue;
      const button = add(line, "button", {
        className: "fold", textContent: box.hidden ? "\u25B6" : "\u25BC", title: box.hidden ? "Unfold" : "Fold",
        onclick: event => { event.stopPropagation(); toggle(opener); },
      });
      button.ariaExpanded = !box.hidden;
    }
    if (box.hidden) {
      const changed = box.hidden.filter(row => isChange(row) && row.change !== "replaced").length;
      const textContent = `  ${plural(box.hidden.filter(isPresent).length, "statement")}${changed > 0 ? `, ${changed} changed` : ""}`;
      add(element, "div", { className: "line reason", textContent, onclick: () => toggle(opener) });
    }
  }
}
