// The C++ pane: each file, with the instructions that its lines and functions account for.
const sourceNotices = {
  changed: "This file has changed since the dump was made, so the marks and counts may be on the wrong lines.",
  unchecked: "The dump does not say what this file held. If it has changed since, the marks and counts may be on the wrong lines.",
  missing: "This file is missing, cannot be read or is over 4 MiB, so only its line numbers are shown.",
  notCpp: "This file is not named like C++, so only its line numbers are shown.",
  leftOut: "The source was left out of this report, so only its line numbers are shown.",
};
const sourceLines = new Map();
const mostOnALine = [...instructionsByPlace].reduce((most, [place, count]) => place ? Math.max(most, count) : most, 1);

function addSourceLine(parent, file, number) {
  const place = placeKey(file, number), count = instructionsByPlace.get(place);
  const line = add(parent, "div", { className: "line", onclick: () => isSelectingText() || selection.choosePlace(place) });
  add(line, "span", { className: "number", textContent: number });
  add(line, "span", { className: "count", textContent: count ?? "" }).style.setProperty("--heat", 0.8 * (count ?? 0) / mostOnALine);
  sourceLines.set(place, line);
  return line;
}

function addFunctionTotals(lines, file, tokens) {
  for (const { name, first, last } of functionsIn(tokens)) {
    let total = null;
    for (let number = first; number <= last; ++number) {
      const count = instructionsByPlace.get(placeKey(file, number));
      if (count !== undefined) total += count;
    }
    if (total !== null) lines[first - 1].before(add(lines[0], "div", { className: "total", textContent: `${total} in ${name}` }));
  }
}

function addSourceFile({ path, state, text }, file) {
  const numbers = [...new Set(report.rows.filter(row => row.file === file).map(row => row.line))].sort((a, b) => a - b);
  const total = numbers.reduce((sum, number) => sum + instructionsByPlace.get(placeKey(file, number)), 0);
  const section = add(scrollerOf("source"), "details", { open: true });
  add(add(section, "summary", { textContent: fileNames[file], title: path }), "span",
      { className: "note", textContent: plural(total, "instruction") });
  if (state in sourceNotices) add(section, "p", { className: "notice", textContent: sourceNotices[state] });

  const code = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const lines = code === "" ? [] : code.split("\n").map((_, index) => addSourceLine(section, file, index + 1));
  const tokens = tokensOf(code);
  addCode(lines, tokens);
  addFunctionTotals(lines, file, tokens);
  for (const number of numbers) {
    if (!sourceLines.has(placeKey(file, number))) addSourceLine(section, file, number);
  }
}

report.files.forEach(addSourceFile);
if (report.files.length === 0) add(scrollerOf("source"), "p", { className: "notice", textContent: "This program names no lines of C++." });
byId("count-note").textContent = `with each line's share of ${
  plural(finishedInstructions.length, `${countsShaderLines ? report.shader.language : "final IR"} instruction`)}`;
if (report.files.length > 0 && instructionsByPlace.get(undefined) > 0)
  byId("count-note").append(`; ${instructionsByPlace.get(undefined)} are in Shale's own functions or have no line`);

selection.listeners.push(() => {
  for (const line of scrollerOf("source").querySelectorAll(".chosen")) line.classList.remove("chosen");
  const lines = [...selection.places].map(place => sourceLines.get(place));
  for (const line of lines) line.classList.add("chosen");
  if (selection.pane === "source" || lines.length === 0) return;
  lines[0].closest("details").open = true;
  bringIntoView(lines[0]);
});
