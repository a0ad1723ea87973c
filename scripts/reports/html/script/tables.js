// Sorts a table by a column, makes it a single stop for the Tab key, and keeps it within a narrow screen.

// A clock time counts in seconds.
const figureOf = (text) => text.replaceAll(",", "").replace("−", "-").split(":").reduce((total, part) => 60 * total + parseFloat(part), 0);

// Figures go from the greatest, and names from A. A second click turns the order, and a third restores the first.
function sortable(table) {
  const lines = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const isFigure = (column) => column > 0 && lines.some((line) => line.cells[column].matches(".number, .plotted"));
  const sorter = {
    order: null,
    sort(column, direction) {
      const text = (line) => line.cells[column].querySelector("bdi").textContent;
      const figure = (line) => figureOf(text(line));
      const rising = isFigure(column) ? (a, b) => figure(a) - figure(b) : (a, b) => naturally.compare(text(a), text(b));
      const sign = { ascending: 1, descending: -1 }[direction];
      const sorted = (a, b) => !text(a) - !text(b) || sign * rising(a, b) || 0;
      table.tBodies[0].append(...(direction ? lines.toSorted(sorted) : lines));
      headings.forEach((heading, n) => (heading.ariaSort = n === column ? direction : null));
      sorter.order = direction && [column, direction];
    },
  };
  headings.forEach((heading, column) => {
    const directions = isFigure(column) ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const turn = () => sorter.sort(column, directions[(directions.indexOf(heading.ariaSort) + 1) % directions.length]);
    if (lines.length > 1 && !lines[0].cells[column].querySelector(".items")) heading.append(button("", turn, ...heading.childNodes));
  });
  return sorter;
}

// Arrows move among its buttons.
function makeOneStop(table) {
  const buttons = () => [...table.querySelectorAll("button")];
  const stopAt = (chosen) => buttons().forEach((own) => (own.tabIndex = own === chosen ? 0 : -1));
  if (!buttons().length) return;
  table.parentNode.tabIndex = -1;
  stopAt(table.querySelector("[data-link]") ?? buttons()[0]);
  table.addEventListener("focusin", ({ target }) => stopAt(target));
  table.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const all = step > 0 ? buttons() : buttons().reverse();
    const following = all.slice(all.indexOf(event.target) + 1);
    const column = (own) => own.closest("th, td").cellIndex;
    const below = following.find((own) => column(own) === column(event.target));
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    ((isVertical && below) || following[0])?.focus();
  };
}

// No table is cut at the side. One that is too wide gets a whole row, then shorter bars, and at last has each line's
// figures under its name.
function fitTables(tables) {
  const steps = ["widened", "tight", "stacked"];
  const panelOf = (table) => table.closest(".panel");
  tables.forEach((table) => panelOf(table).classList.remove(...steps));
  for (const step of steps) {
    const cut = tables.filter(({ parentNode }) => parentNode.scrollWidth > parentNode.clientWidth + 1);
    cut.forEach((table) => panelOf(table).classList.add(step));
  }
}

// Gives the table's sorter.
function setUpTable(table) {
  const headings = [...table.tHead.rows[0].cells].map((heading) => heading.textContent);
  table.querySelectorAll("td").forEach((cell) => (cell.dataset.heading = headings[cell.cellIndex]));
  const sorter = sortable(table);
  makeOneStop(table);
  return sorter;
}
