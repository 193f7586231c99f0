// The list of steps, and going from one to another. The address names the step.
const mostLeft = report.steps.reduce((most, step) => Math.max(most, step.counts.left), 1);
const stepControls = report.steps.map(step => {
  const onclick = () => { showPane("program"); showStep(step.index); };
  const button = add(scrollerOf("steps"), "button", { className: "step", title: step.summary, onclick });
  const label = add(button, "span", { textContent: step.title });
  const changed = step.views.filter(view => view.isChanged && !view.hasGone);
  if (step.views.length > 1 && changed.length === 1) add(label, "small", { textContent: changed[0].title + (changed[0].isMain ? " (main)" : "") });
  addCounts(button, step.counts);
  add(button, "span", { textContent: step.counts.left });
  const bar = add(byId("plot"), "div", { onclick, title: `${step.title}: ${step.counts.left}` });
  bar.style.height = `${100 * step.counts.left / mostLeft}%`;
  return [button, bar];
});

function summaryOf({ index, counts: { added, removed, rewritten, hoisted } }) {
  if (index === 0) return "";
  if (added + removed + rewritten + hoisted === 0) return "No statement has changed.";
  return `${added} added, ${removed} removed, ${rewritten} rewritten${hoisted > 0 ? `, ${hoisted} moved out of a loop` : ""}.`;
}

/** Goes round the rows of the present step that pass a test. */
class Tour {
  stops = [];
  position = -1;

  constructor(test) { this.test = test; }
  restart() {
    [this.stops, this.position] = [program.find(this.test), -1];
  }
  advance(by = 1) {
    if (this.stops.length === 0) return;
    this.position = (Math.max(this.position + by, -1) + this.stops.length) % this.stops.length;
    program.scroller.querySelector(".shown")?.classList.remove("shown");
    program.reveal(this.stops[this.position]).classList.add("shown");
  }
}
const changes = new Tour((row, before) => isChange(row) && !(before && isChange(before)));
const matches = new Tour(row => program.matchesQuery(row));

function showMatchCount() {
  const { position, stops } = matches;
  byId("found").textContent = program.query === "" ? "" : position < 0 ? `${stops.length} found` : `${position + 1} of ${stops.length}`;
}

function showStep(wanted) {
  const step = report.steps[Math.min(Math.max(wanted, 0), report.steps.length - 1)];
  for (const control of stepControls[program.step?.index] ?? []) control.classList.remove("current");
  for (const control of stepControls[step.index]) control.classList.add("current");
  stepControls[step.index][0].scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${step.index}`);
  byId("heading").textContent = step.title;
  byId("purpose").textContent = step.summary && `${step.summary[0].toUpperCase()}${step.summary.slice(1)}.`;
  byId("summary").textContent = summaryOf(step);

  program.show(step);
  changes.restart();
  matches.restart();
  showMatchCount();
  byId("next").disabled = changes.stops.length === 0;
  // What the step did to the chosen statements comes first, then its other changes.
  const chosenChange = program.find(row => isChange(row) && selection.identities.has(row.identity))[0];
  if (chosenChange) program.reveal(chosenChange);
  else if (changes.stops.length > 0) changes.advance();
  else program.revealSelection();
}
const stepBy = offset => showStep(program.step.index + offset);
const followAddress = () => showStep(parseInt(location.hash.slice(1)) || 0);
