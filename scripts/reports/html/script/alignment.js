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
    for (let n = find.from; n < find.to; n++) found.set(n, [...(found.get(n) ?? []), find]);
  }

  function node(from, to) {
    const own = new Set(units.slice(from, to).flatMap((_, n) => found.get(from + n) ?? []));
    if (!units[from].kind && !own.size && !playable) return units[from].reference;
    const made = units[from].kind ? editNode(alignment, from, to) : element(own.size ? "mark" : "span", {}, units[from].reference);
    if (units[from].kind && own.size) made.classList.add("found");
    own.forEach((find) => (find.nodes ??= []).push(made));
    made.dataset.unit = from;
    if (playable) made.tabIndex = -1;
    return made;
  }

  // The units of one mark stand together, behind its label.
  function stretch(from, until) {
    const nodes = document.createDocumentFragment();
    let [mark, parent] = [undefined, nodes];
    for (let to = from + 1; from < until; from = to++) {
      while (level === "characters" && to < until && sharesBox(units[to - 1], units[to])) to++;
      if (units[from].mark !== mark) {
        mark = units[from].mark;
        parent = mark ? nodes.appendChild(markNode(mark)) : nodes;
      }
      parent.append(node(from, to), gapOf(level));
    }
    nodes.normalize();
    return nodes;
  }

  // Up to a unit, and a fold for the rest.
  function part(from, until) {
    const shown = Math.min(stop, until);
    const open = (fold, end) => {
      const rest = element("span", { tabIndex: -1 }, ...part(shown, end));
      fold.replaceWith(rest);
      rest.focus({ preventScroll: true });
    };
    const counts = [plural(units.slice(shown, stop).filter(isError).length, "more error")];
    const fold = foldNode(counts, () => open(fold, shown + MOST_UNITS), () => open(fold, stop));
    return [stretch(from, shown), ...(shown < stop ? [fold] : [])];
  }

  const sample = units.slice(start, Math.min(stop, start + 200)).map((unit) => unit.reference || unit.prediction);
  const reach = finds.reduce((far, { to }) => Math.max(far, to), start);
  return element("p", { className: `alignment ${level}`, dir: directionOf(sample.join("")) }, ...part(start, reach + MOST_UNITS));
}

const markNode = ({ label }) => element("span", { className: "marked" }, element("small", { dir: "ltr" }, label), " ");

// Without `openAll`, the fold is short enough to open whole.
function foldNode(counts, openSome, openAll) {
  const all = openAll ? [button("open-all", openAll, "Open all")] : [];
  return element("span", { className: "folded", dir: "ltr" }, button("fold", openSome, `… ${counts.join(", ")} …`), ...all);
}
