// Draws a stretch of an alignment.

const KINDS = { S: "substitution", D: "deletion", I: "insertion", H: "counted as right" };
// Only a prediction that runs on and on makes a passage of more units than this.
const MOST_UNITS = 1500;
const SPELLED = /[\p{sc=Latin}\d]/u;

// Wrong characters in a row share a box if all are missing, all are extra, or they spell something in Latin letters.
function sharesBox(before, unit) {
  if (!isError(before) || !isError(unit)) return false;
  const isSpelled = ({ reference, prediction }) => SPELLED.test(reference + prediction);
  return (before.kind === unit.kind && unit.kind !== "S") || (isSpelled(before) && isSpelled(unit));
}

// With the spaces that the text had, which an alignment of characters may leave out.
function boxText(alignment, side, from, to) {
  const { text, starts, ends } = alignment[side].written;
  const isSpaced = (n) => n > from && alignment.units[n][side] && /\s/.test(text.slice(ends[n - 1], starts[n]));
  const joined = alignment.units.slice(from, to).map((unit, n) => (isSpaced(from + n) ? " " : "") + unit[side]).join("");
  return joined.replace(/^ | $/g, "␣").replace(/^\p{M}/u, "◌$&");
}

function editNode(alignment, from, to) {
  const units = alignment.units.slice(from, to);
  const kinds = [...new Set(units.map(({ kind }) => kind))];
  const counted = (kind) => plural(units.filter((unit) => unit.kind === kind).length, KINDS[kind]);
  const name = units.length === 1 ? KINDS[kinds[0]] : kinds.map(counted).join(", ");
  const sides = SIDES.map((side) => boxText(alignment, side, from, to));
  const properties = {
    className: `edit ${kinds.length === 1 ? kinds[0] : "S"}`,
    title: [name, units[0].category].filter(Boolean).join(": "),
    role: "img",
    ariaLabel: `${name}: ${sides.filter(Boolean).join(", heard as ")}`,
  };
  return element("span", properties, ...sides.map((text) => element("span", {}, text)));
}

// Each of the finds is given the nodes that show it.
function alignmentNode(alignment, start, stop, finds, { level, playable }) {
  const { units } = alignment;
  const found = new Map();
  for (const find of finds) {
    for (let n = find.from; n < find.to; n++) found.set(n, find);
  }

  function node(from, to) {
    const own = new Set(units.slice(from, to).map((_, n) => found.get(from + n)).filter(Boolean));
    if (!units[from].kind && !own.size && !playable) return units[from].reference;
    const made = units[from].kind ? editNode(alignment, from, to) : element(own.size ? "mark" : "span", {}, units[from].reference);
    if (units[from].kind && own.size) made.classList.add("found");
    own.forEach((find) => (find.nodes ??= []).push(made));
    made.dataset.unit = from;
    return made;
  }

  function stretch(from, until) {
    const nodes = document.createDocumentFragment();
    for (let to = from + 1; from < until; from = to++) {
      while (level === "characters" && to < until && sharesBox(units[to - 1], units[to])) to++;
      nodes.append(node(from, to), gapOf(level));
    }
    nodes.normalize();
    return nodes;
  }

  const sample = units.slice(start, Math.min(stop, start + 200)).map((unit) => unit.reference || unit.prediction);
  const shown = Math.min(stop, finds.reduce((far, { to }) => Math.max(far, to), start) + MOST_UNITS);
  const line = element("p", { className: `alignment ${level}`, dir: directionOf(sample.join("")) }, stretch(start, shown));
  const openRest = ({ currentTarget }) => {
    const rest = element("span", { tabIndex: -1 }, stretch(shown, stop));
    currentTarget.replaceWith(rest);
    rest.focus({ preventScroll: true });
  };
  if (shown < stop) line.append(foldNode([plural(units.slice(shown, stop).filter(isError).length, "more error")], openRest));
  return line;
}

// One click opens all of it.
function foldNode(counts, open) {
  return Object.assign(button("fold", open, `… ${counts.join(", ")} …`), { dir: "ltr" });
}
