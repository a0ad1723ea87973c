// Finds the places in a row that a search or a table's link is about.
// A find is a run of one system's units, and its ranges in the raw texts. A place has each system's find there.

const FORMS = ["written", "scored"];
// Keyboards and word processors write these in several ways.
const ALIKE = ["'’‘ʼ", '"“”'];

// Plain text, in any case and spacing.
function patternOf(text) {
  const plain = (form) => text.trim().normalize(form).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const source = [...new Set(["NFC", "NFD"].map(plain))].join("|");
  return new RegExp(ALIKE.reduce((own, marks) => own.replace(new RegExp(`[${marks}]`, "g"), `[${marks}]`), source), "giu");
}

// The units that overlap a range of a text. If there are none, the run is empty and stands in the range's place.
function runAt({ starts, ends }, start, end) {
  const from = countUpTo(ends, start);
  return { from, to: Math.max(countUpTo(starts, end - 1), from) };
}

function findsIn(alignment, side, form, pattern) {
  return [...alignment[side][form].text.matchAll(pattern)].map(({ index, 0: { length } }) => {
    const ranges = form === "written" ? [{ side, start: index, end: index + length }] : [];
    return { ...runAt(alignment[side][form], index, index + length), ranges, onlyWritten: form === "written" };
  });
}

// The same words are often found on both sides, and both as written and as scored.
function merged(finds) {
  const kept = [];
  for (const find of finds.sort((a, b) => a.from - b.from || a.to - b.to)) {
    const last = kept.at(-1);
    if (last && (find.from < last.to || (find.from === last.from && find.to === last.to))) {
      last.to = Math.max(last.to, find.to);
      last.ranges.push(...find.ranges);
      last.onlyWritten &&= find.onlyWritten;
    } else kept.push(find);
  }
  return kept;
}

// Each finder takes an alignment and its row, and gives finds.
// A search finds text, and the turns of a speaker whose whole name it is.
const searchFinder = (pattern) => (alignment, row) => {
  const isSought = (name) => name !== "" && speakerName(name).match(pattern)?.[0] === speakerName(name);
  const beginsTurn = (passage) => speakerAt(row, passage) !== speakerAt(row, passage - 1);
  const starts = (row.speakers ?? []).flatMap((name, n) => (isSought(name) && beginsTurn(n) ? [alignment.bounds[n]] : []));
  const names = [...new Set(starts)].map((unit) => ({ from: unit, to: unit, ranges: [], isName: true }));
  return [...names, ...merged(SIDES.flatMap((side) => FORMS.flatMap((form) => findsIn(alignment, side, form, pattern))))];
};

const errorFinder = (isSought) => (alignment) =>
  alignment.units.flatMap((unit, n) => (isError(unit) && isSought(unit) ? [{ from: n, to: n + 1, ranges: [] }] : []));

// A split or a join is several errors in a row, whose words together are the edit's two sides.
const spacingFinder = (edit) => ({ units }) =>
  units.flatMap((_, from) => {
    for (let to = from + 1; to <= units.length && isError(units[to - 1]); to++) {
      const run = units.slice(from, to);
      const sides = SIDES.map((side) => run.map((unit) => unit[side]).filter(Boolean).join(" "));
      if (!sides.every((words, n) => edit[n].startsWith(words))) break;
      const isWhole = sides.every((words, n) => words === edit[n]);
      if (isWhole && run.some((unit) => unit.category === "spacing")) return [{ from, to, ranges: [] }];
    }
    return [];
  });

// The units at a place that Python gave as a span on each side. A span is null, or empty where a side has a gap.
function findAt(alignment, [reference, prediction, label]) {
  const given = SIDES.map((side, n) => ({ side, span: [reference, prediction][n] })).filter(({ span }) => span);
  const ranges = given.map(({ side, span: [start, end] }) => ({ side, start, end })).filter(({ start, end }) => start < end);
  if (!ranges.length) return gapAt(alignment, given[0]);
  const runs = ranges.map(({ side, start, end }) => runAt(alignment[side].written, start, end));
  const filled = runs.filter(({ from, to }) => from < to);
  if (!filled.length) return { ...runs[0], ranges, onlyWritten: true };
  const [from, to] = [Math.min(...filled.map((run) => run.from)), Math.max(...filled.map((run) => run.to))];
  const [first, last] = [ranges[0], ranges.at(-1)].map(({ side, start, end }) => alignment[side].written.text.slice(start, end));
  // The alignment cannot show a difference that normalization took away, as of case.
  return { from, to, ranges, label, onlyWritten: first !== last && !alignment.units.slice(from, to).some(isError) };
}

// The units that the other side has in a gap.
function gapAt(alignment, { side = "reference", span: [offset] = [0] } = {}) {
  const { starts, ends } = alignment[side].written;
  const to = countUpTo(ends, offset);
  return { from: Math.min(countUpTo(starts, offset - 1), to), to, ranges: [] };
}

const spanFinder = (link) => (alignment, row) => (row.places?.[link] ?? []).map((place) => findAt(alignment, place));

function finderOf({ edit, kind, category, hasPlaces, number }) {
  const isEdit = (unit) => !edit || (unit.reference === edit[0] && unit.prediction === edit[1]);
  if (hasPlaces) return spanFinder(number);
  if (edit && category === "spacing") return spacingFinder(edit);
  if (edit || category) return errorFinder((unit) => isEdit(unit) && (!category || unit.category === category));
  if (kind) return errorFinder((unit) => kind === "any" || kind === `${KINDS[unit.kind]}s`);
}

// Gives the units of a link's places their mark, such as that of a wrong speaker.
function markUnits(row, { systems, links, level }) {
  for (const number of Object.keys(row.places ?? {}).filter((own) => links[own].isMarked)) {
    const alignment = alignmentOf(row, Math.max(systems.indexOf(links[number].system), 0), level);
    for (const mark of spanFinder(number)(alignment, row)) {
      alignment.units.slice(mark.from, mark.to).forEach((unit) => (unit.mark = mark));
    }
  }
}

// In the order of the text. `only` is the one system to look at, or -1.
function placesOf(row, finder, level, only) {
  const places = new Map();
  row.outputs.forEach((_, system) => {
    if (only >= 0 && system !== only) return;
    const alignment = alignmentOf(row, system, level);
    const seen = new Map();
    for (const find of finder(alignment, row)) {
      const unit = Math.min(find.from, alignment.units.length - 1);
      const offset = alignment.reference.written.starts[unit] ?? 0;
      // Insertions in a row all have one offset in the reference.
      seen.set(offset, (seen.get(offset) ?? 0) + 1);
      const key = `${offset} ${seen.get(offset)}`;
      if (!places.has(key)) places.set(key, { row, offset, passage: alignment.units[unit]?.passage ?? 0, finds: [] });
      places.get(key).finds[system] = find;
    }
  });
  return [...places.values()].sort((a, b) => a.offset - b.offset);
}
