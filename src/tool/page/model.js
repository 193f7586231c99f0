// The report's data, and what follows from it. report.cpp writes:
//   files   {path, state, text}
//   rows    {text, identity, change, reason?, file?, line?, endsBlock?}: one form of one statement
//   views   {number, title, heading, isChanged, hasGone, blocks}: one function at one or more steps,
//           where a block is {exit, to, jumps?, rows}, and jumps if it ends in a break or a continue
//   steps   {title, summary, views, callGraph?}
//   shader  {language, lines, origins, hasAnInstructionPerLine}, where origins, unless it is null,
//           lists the identities that each line came from
// Lists name rows and views by their places; those are replaced here by the objects.
const report = JSON.parse(document.getElementById("data").textContent);

const byId = id => document.getElementById(id);
const scrollerOf = pane => byId(pane).querySelector(".scroller");
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
function tally(counts, key) {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

const placeKey = (file, line) => `${file}:${line}`;
/** With its folder, if another file has the same name. */
const fileNames = report.files.map(({ path }) => {
  const lastParts = (each, count) => each.split(/[\\/]/).slice(-count).join("/");
  return lastParts(path, report.files.filter(other => lastParts(other.path, 1) === lastParts(path, 1)).length > 1 ? 2 : 1);
});
const isPresent = row => row.change !== "removed" && row.change !== "replaced";
const isChange = row => row.change !== "kept";

function countChanges(rows) {
  const counts = { added: 0, removed: 0, rewritten: 0, hoisted: 0, left: 0 };
  for (const row of rows) {
    if (row.change in counts) ++counts[row.change];
    if (isPresent(row)) ++counts.left;
  }
  return counts;
}

for (const row of report.rows) {
  if (row.file !== undefined) row.place = placeKey(row.file, row.line);
}
for (const view of report.views) {
  view.blocks.forEach((block, order) => Object.assign(block, { order, rows: block.rows.map(at => report.rows[at]) }));
  view.rows = view.blocks.flatMap(block => block.rows);
  view.counts = countChanges(view.rows);
  view.events = view.rows.filter(row => row.change !== "replaced" && (isChange(row) || row.reason));
}

// By its identity: each statement's first and last forms, and what each step did to it or said of it.
const statements = new Map();
for (const row of report.rows) {
  if (!statements.has(row.identity)) statements.set(row.identity, { first: row, row, history: [] });
}
report.steps.forEach((step, index) => {
  step.index = index;
  step.views = step.views.map(at => report.views[at]);
  step.counts = countChanges([]);
  for (const view of step.views) {
    for (const kind in step.counts) step.counts[kind] += view.counts[kind];
    for (const row of view.events) Object.assign(statements.get(row.identity), { row }).history.push({ step, row });
  }
});
for (const step of report.steps) {
  const present = step.views.filter(view => !view.hasGone);
  present.at(-1).isMain = present.length > 1;
}
const finalViews = report.steps.at(-1).views.filter(view => !view.hasGone);
for (const view of finalViews) {
  for (const row of view.rows.filter(isPresent)) Object.assign(statements.get(row.identity), { row, view });
}

// GLSL and WGSL have no instructions of their own, so the IR that they were printed from is counted.
// An ARB instruction that does the work of several statements counts for the first.
const countsShaderLines = report.shader.hasAnInstructionPerLine && report.shader.origins !== null;
const finishedInstructions = countsShaderLines
  ? report.shader.origins.filter(origins => origins.length > 0).map(origins => statements.get(origins[0]))
  : [...statements.values()].filter(statement => statement.view);
const instructionsByPlace = new Map(report.rows.map(row => [row.place, 0]));
const instructionsByFunction = new Map();
for (const { row, view } of finishedInstructions) {
  tally(instructionsByPlace, row.place);
  tally(instructionsByFunction, view.number);
}
