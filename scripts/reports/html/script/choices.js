// The orders and the filters of the list, each under the name that it has in the address.

const rateOf = (output) => errorsOf(output) / Math.max(lengthOf(output), 1);
const allErrors = (row) => sum(row.outputs.map(errorsOf));
const disagreement = (row) => Math.max(...row.outputs.map(errorsOf)) - Math.min(...row.outputs.map(errorsOf));
const descending = (key) => (a, b) => key(b) - key(a);

function sortsOf({ systems }) {
  const hits = (row) => sum(row.outputs.map(({ counts }) => counts[0]));
  return new Map([
    ["Most errors", (a, b) => allErrors(b) - allErrors(a) || hits(a) - hits(b)],
    ["Highest rate", descending((row) => sum(row.outputs.map(rateOf)))],
    ...(systems.length > 1 ? [["Largest disagreement", descending(disagreement)]] : []),
    ["Fewest errors", (a, b) => allErrors(a) - allErrors(b)],
    ["Longest", descending((row) => lengthOf(row.outputs[0]))],
    ["Id", (a, b) => naturally.compare(a.id, b.id)],
    ["Input order", () => 0],
  ]);
}

// The tables' links come last, in their order.
function filtersOf({ systems, links }) {
  const differ = ({ outputs }) => new Set(outputs.map(({ edits }) => JSON.stringify(edits))).size > 1;
  const filters = new Map();
  const add = (filter) => {
    const plain = filter.topic ? `${filter.topic}: ${filter.label}` : filter.label;
    let name = plain;
    for (let n = 2; filters.has(name); n++) name = `${plain} (${n})`;
    filters.set(name, filter);
  };
  add({ label: "All", keeps: () => true });
  add({ label: "With errors", keeps: (row) => allErrors(row) > 0 });
  if (systems.length > 1) add({ label: "Where systems differ", keeps: differ });
  for (const [number, link] of links.entries()) {
    const rows = new Set(link.rows);
    add({ ...link, number, keeps: ({ row }) => !link.rows || rows.has(row) });
  }
  return filters;
}

function fillFilters(select, filters) {
  const groups = new Map([[undefined, select]]);
  filters.forEach(({ topic, label }, value) => {
    if (!groups.has(topic)) groups.set(topic, select.appendChild(element("optgroup", { label: topic })));
    groups.get(topic).append(element("option", { value }, label));
  });
}

function fillSpeakers(select, rows) {
  const names = [...new Set(rows.flatMap((row) => row.speakers ?? []))].filter(Boolean).sort(naturally.compare);
  select.append(...["", ...names].map((value) => element("option", { value }, speakerName(value) || "All")));
  select.parentNode.hidden = names.length < 2;
  return names;
}
