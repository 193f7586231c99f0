// The buttons, the keys and the pointer. This comes last, and starts the page.
const narrowScreen = matchMedia("(max-width: 900px)");
const paneButtons = [...byId("panes").children];

/** A narrow screen has room for one pane. On a wide one, each button turns its own on or off. */
function showPanes(isShown) {
  for (const button of paneButtons) {
    button.ariaPressed = isShown(button.dataset.pane);
    byId(button.dataset.pane).hidden = button.ariaPressed === "false";
  }
}
function showPane(pane) {
  showPanes(each => each === pane || (!narrowScreen.matches && !byId(each).hidden));
}
for (const button of paneButtons) {
  const { pane } = button.dataset;
  button.onclick = () => {
    showPanes(each => narrowScreen.matches ? each === pane : byId(each).hidden === (each === pane));
    bringIntoView(byId(pane).querySelector(".chosen, .current.step"));
  };
}
// On a small laptop, the arrows beside the heading stand in for the list of steps.
narrowScreen.onchange = () => showPanes(each => narrowScreen.matches ? each === "program" : each !== "steps" || innerWidth >= 1280);

function showForm(isGraph) {
  program.isGraph = isGraph;
  program.showsOnlyChanges = !isGraph && byId("changes-only").checked;
  byId("as-graph").ariaPressed = byId("text-tools").hidden = isGraph;
  byId("as-text").ariaPressed = byId("graph-tools").hidden = !isGraph;
  followAddress();
  program.revealSelection();
}
byId("as-graph").onclick = () => showForm(true);
byId("as-text").onclick = byId("changes-only").onchange = () => showForm(false);
byId("earlier").onclick = () => stepBy(-1);
byId("later").onclick = () => stepBy(1);
byId("next").onclick = () => changes.advance();
byId("fold-all").onclick = () => program.fold(report.rows.filter(row => row.endsBlock).map(row => row.identity));
byId("unfold-all").onclick = () => program.fold([]);

function search(query) {
  program.query = query;
  program.markAll();
  matches.restart();
  matches.advance();
  showMatchCount();
}
byId("search").oninput = ({ target }) => search(target.value);
byId("search").onkeydown = ({ key, shiftKey, target }) => {
  if (key === "Escape") {
    search(target.value = "");
    target.blur();
  }
  if (key === "Enter") matches.advance(shiftKey ? -1 : 1);
  showMatchCount();
};

let zoom = 1;
/** The point of the pane at x and y stays where it is. */
function zoomTo(wanted, x = 0, y = program.scroller.clientHeight / 2) {
  const { scroller } = program, { scrollLeft, scrollTop } = scroller, before = zoom;
  zoom = Math.min(Math.max(wanted, 0.1), 3);
  scroller.style.setProperty("--zoom", zoom);
  scroller.scrollTo((scrollLeft + x) * zoom / before - x, scrollTop && (scrollTop + y) * zoom / before - y);
  byId("zoom-reset").textContent = `${Math.round(100 * zoom)}%`;
}
const zoomIn = byId("zoom-in").onclick = () => zoomTo(zoom * 1.25);
const zoomOut = byId("zoom-out").onclick = () => zoomTo(zoom / 1.25);
const zoomReset = byId("zoom-reset").onclick = () => zoomTo(1);
program.scroller.addEventListener("wheel", event => {
  if (!event.ctrlKey || !program.isGraph) return;
  event.preventDefault();
  const { left, top } = program.scroller.getBoundingClientRect();
  zoomTo(zoom * Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
}, { passive: false });

// A finger pans by scrolling. The mouse is captured only once it has moved, which leaves a click alone.
let grip = null;
program.scroller.onpointerdown = ({ pointerType, button, target, clientX, clientY }) => {
  const { scrollLeft, scrollTop } = program.scroller;
  const pans = program.isGraph && pointerType === "mouse" && button === 0 && target.closest(".function");
  grip = pans ? { clientX, clientY, scrollLeft, scrollTop } : null;
};
program.scroller.onpointermove = ({ buttons, pointerId, clientX, clientY }) => {
  if (!grip || buttons === 0) return;
  const dx = clientX - grip.clientX, dy = clientY - grip.clientY;
  if (Math.hypot(dx, dy) > 4) program.scroller.setPointerCapture(pointerId);
  if (program.scroller.hasPointerCapture(pointerId)) program.scroller.scrollTo(grip.scrollLeft - dx, grip.scrollTop - dy);
};

/** Of the C++ or the shader if the reader has clicked there, and otherwise of the IR. */
const activeListing = () => document.activeElement.closest("section .scroller") ?? program.scroller;
const scrollPages = pages => activeListing().scrollBy(0, pages * activeListing().clientHeight);
const keys = {
  ArrowLeft: () => stepBy(-1), ArrowRight: () => stepBy(1), ArrowUp: () => stepBy(-1), ArrowDown: () => stepBy(1),
  PageUp: () => scrollPages(-0.9), PageDown: () => scrollPages(0.9),
  Home: () => activeListing().scrollTo(0, 0), End: () => activeListing().scrollTo(0, activeListing().scrollHeight),
  n: () => changes.advance(), N: () => changes.advance(), p: () => changes.advance(-1), P: () => changes.advance(-1),
  "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: zoomReset,
  "/": () => { showPane("program"); byId("search").select(); },
  Escape: () => selection.choose(null, [], []),
};
addEventListener("keydown", event => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey || event.target === byId("search")) return;
  event.preventDefault();
  keys[event.key]();
});
addEventListener("hashchange", () => { showPane("program"); followAddress(); });

byId("title").textContent = [report.title, report.shader.language].filter(Boolean).join(", ");
document.title = `${byId("title").textContent} - Shale`;
narrowScreen.onchange();
showForm(true);
bringIntoView([...sourceLines].find(([place]) => instructionsByPlace.get(place) > 0)?.[1]);
