// What the reader has chosen, in terms that every pane can match: statements, and lines of C++.
// A pane marks the lines of those statements as chosen, and others from the same C++ as related.
const selection = {
  identities: new Set(),
  places: new Set(),
  /** The pane in which the choice was made, which must not scroll. */
  pane: null,
  listeners: [],

  choosePlace(place) {
    const rows = report.rows.filter(row => row.place === place);
    this.choose("source", rows.map(row => row.identity), [place]);
  },
  chooseRows(pane, rows) {
    this.choose(pane, rows.map(row => row.identity), rows.flatMap(row => row.place ?? []));
  },
  choose(pane, identities, places) {
    Object.assign(this, { pane, identities: new Set(identities), places: new Set(places) });
    for (const listener of this.listeners) listener();
  },

  /** Marks the element of a line that stands for some rows. */
  mark(element, rows) {
    const isChosen = rows.some(row => this.identities.has(row.identity));
    element.classList.toggle("chosen", isChosen);
    element.classList.toggle("related", !isChosen && rows.some(row => this.places.has(row.place)));
  },
};

/** Scrolls a line's pane only as far as it must, and sideways only to the line's start. */
function bringIntoView(element) {
  const scroller = element?.closest(".scroller");
  if (!scroller) return;
  const stickyHeading = 26;
  const line = element.getBoundingClientRect(), pane = scroller.getBoundingClientRect();
  const isInView = line.top >= pane.top + stickyHeading && line.bottom <= pane.top + scroller.clientHeight;
  const startsInView = line.left >= pane.left && line.left < pane.left + pane.width / 2;
  scroller.scrollBy(startsInView ? 0 : line.left - pane.left - 40, isInView ? 0 : line.top - pane.top - pane.height / 3);
}

/** Clicking that ends a drag over text is not a choice. */
const isSelectingText = () => !getSelection().isCollapsed;
