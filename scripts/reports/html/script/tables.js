// Sorts a table by a column, and makes it a single stop for the Tab key.

// Figures go from the greatest, and names from A. A second click turns the order, and a third restores the first.
function makeSortable(table) {
  const lines = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const text = (line) => line.cells[column].querySelector("bdi").textContent;
    const figure = (line) => parseFloat(text(line).replaceAll(",", "").replace("−", "-"));
    const isFigure = column > 0 && lines.some((line) => line.cells[column].matches(".number, .plotted"));
    const orders = isFigure ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const rising = isFigure ? (a, b) => figure(a) - figure(b) : (a, b) => naturally.compare(text(a), text(b));
    const sort = () => {
      const order = orders[(orders.indexOf(heading.ariaSort) + 1) % orders.length];
      headings.forEach((other) => (other.ariaSort = other === heading ? order : null));
      const sign = { ascending: 1, descending: -1 }[order];
      const sorted = (a, b) => !text(a) - !text(b) || sign * rising(a, b) || 0;
      table.tBodies[0].append(...(order ? [...lines].sort(sorted) : lines));
    };
    if (lines.length > 1 && !lines[0].cells[column].querySelector(".items")) heading.append(button("", sort, ...heading.childNodes));
  });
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

function setUpTable(table) {
  // A narrow screen shows some tables without their head, and names each figure.
  const headings = [...table.tHead.rows[0].cells].map((heading) => heading.textContent);
  table.querySelectorAll("td").forEach((cell) => (cell.dataset.heading = headings[cell.cellIndex]));
  makeSortable(table);
  makeOneStop(table);
}
