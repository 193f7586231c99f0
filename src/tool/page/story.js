// The strip at the bottom, which tells what became of the chosen statements, and why.
const mostStories = 40;
/** These steps remove statements only to put copies of them elsewhere. */
const wasCopied = ({ step, row }) => row.change === "removed" && /-(inlining|loop-unrolling|flattening)$/.test(step.title);
const isRemoved = ({ history }) => history.at(-1)?.row.change === "removed" && !wasCopied(history.at(-1));
// Every variable is a copy and some assignments, so their going says little.
const isBookkeeping = ({ first }) => /^(%\d+: )?(assign |.*= copy )/.test(first.text);

function addEvent(parent, { step, row }) {
  const verbs = { kept: "noted by", added: "added by", removed: "removed by", rewritten: "rewritten by", hoisted: "moved out of a loop by" };
  parent.append(` ${wasCopied({ step, row }) ? "replaced by" : verbs[row.change]} `);
  // The address may name that step already, and then following the link does nothing.
  add(parent, "a", { href: `#${step.index}`, textContent: step.title, onclick: () => showPane("program") });
  parent.append(row.reason ? `: ${row.reason}.` : step.summary ? `, which ${step.summary}.` : ".");
}

function addStory(list, statement) {
  const item = add(list, "li");
  add(item, "code", { textContent: statement.first.text });
  const events = statement.history;
  if (events.length === 0) return item.append(" was left alone by every pass.");
  item.append(" was");
  events.forEach((event, index) => {
    if (index > 0) item.append(" Then");
    addEvent(item, event);
  });
  if (statement.view && statement.row.text !== statement.first.text) {
    item.append(" It ends as ");
    add(item, "code", { textContent: statement.row.text });
  }
}

function tellStory() {
  const story = byId("story"), chosen = [...selection.identities].map(identity => statements.get(identity));
  story.replaceChildren();
  story.scrollTo(0, 0);
  if (chosen.length === 0) {
    const textContent = selection.pane === "source" ? "This line recorded no statement."
      : selection.pane === "shader" ? "This line is not linked to a statement."
      : "Choose a line in any pane to mark its counterparts, and to see here what each pass did to it.";
    return add(story, "p", { className: "note", textContent });
  }
  const heading = add(story, "p");
  for (const place of selection.places) {
    const [file, line] = place.split(":");
    add(heading, "b", { textContent: `${fileNames[file]}:${line}` });
    heading.append(` accounts for ${plural(instructionsByPlace.get(place), "instruction")}. `);
  }
  let told = chosen;
  if (selection.pane === "source") {
    told = chosen.filter(isRemoved).sort((a, b) => isBookkeeping(a) - isBookkeeping(b));
    heading.append(`Of its ${plural(chosen.length, "statement")}, ${told.length} ${told.length === 1 ? "was" : "were"} removed.`);
  }
  const list = add(story, "ul");
  for (const statement of told.slice(0, mostStories)) addStory(list, statement);
  if (told.length > mostStories) add(list, "li", { textContent: `And ${told.length - mostStories} more: choose one in the IR to see its story.` });
}

selection.listeners.push(tellStory);
tellStory();
