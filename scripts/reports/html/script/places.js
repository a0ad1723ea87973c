// Finds the places in a row that a search or a table's link is about.
// A find is a run of one system's units, and its ranges in the raw texts. A place has each system's find there.

const FORMS = ["written", "scored"];
const LETTER = "[\\p{L}\\p{N}]";

// Plain text, in any case and spacing. `whole` keeps it out of longer words.
function patternOf(texts, whole = false) {
  const source = (text) => {
    const plain = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
    const edge = (at, guard) => (whole && new RegExp(at, "u").test(text) ? guard : "");
    return edge(`^${LETTER}`, `(?<!${LETTER}['’-]?)`) + plain + edge(`${LETTER}$`, `(?!['’-]?${LETTER})`);
  };
  const forms = texts.flatMap((text) => ["NFC", "NFD"].map((form) => text.trim().normalize(form)));
  return new RegExp([...new Set(forms)].map(source).join("|"), "giu");
}

const inCase = (pattern) => new RegExp(pattern, "gu");

function findsIn(alignment, side, form, pattern) {
  const { text, starts, ends } = alignment[side][form];
  return [...text.matchAll(pattern)].map(({ index, 0: { length } }) => {
    const from = countUpTo(ends, index);
    const to = Math.max(countUpTo(starts, index + length - 1), from);
    const ranges = form === "written" ? [{ side, start: index, end: index + length }] : [];
    return { from, to, ranges, onlyWritten: form === "written" };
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
const textFinder = (pattern) => (alignment) =>
  merged(SIDES.flatMap((side) => FORMS.flatMap((form) => findsIn(alignment, side, form, pattern))));

const wrongTermFinder = (pattern, side, forms) => (alignment) =>
  merged(forms.flatMap((form) => findsIn(alignment, side, form, pattern))).filter(({ from, to }) => alignment.units.slice(from, to).some(isError));

const errorFinder = (isSought) => (alignment, row) =>
  alignment.units.flatMap((unit, n) => (isError(unit) && isSought(unit, row) ? [{ from: n, to: n + 1, ranges: [] }] : []));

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

// The errors that touch a span of the raw reference.
const spanFinder = ([start, end]) => ({ units, reference: { written } }) => {
  const within = [...units.keys()].filter((n) => isError(units[n]) && written.starts[n] <= end && written.ends[n] >= start);
  return within.length ? [{ from: within[0], to: within.at(-1) + 1, ranges: [] }] : [];
};

const pairFinder = (pair) => (alignment) => {
  const [said, heard] = SIDES.map((side, n) => findsIn(alignment, side, "written", inCase(patternOf([pair[n]], true))));
  const partners = new Map(heard.map((find) => [find.from, find.ranges]));
  return said.filter(({ from }) => partners.has(from)).map((find) => ({ ...find, ranges: [...find.ranges, ...partners.get(find.from)] }));
};

function finderOf({ edit, kind, category, speaker, spellings, wrongIn, isExact, written, span, phrase }, level) {
  const isEdit = (unit) => !edit || (unit.reference === edit[0] && unit.prediction === edit[1]);
  if (edit && category === "spacing") return spacingFinder(edit);
  if (edit || category) return errorFinder((unit) => isEdit(unit) && (!category || unit.category === category));
  if (kind) return errorFinder((unit) => unit.kind === kind);
  if (speaker) return errorFinder((unit, row) => !row.speakers || row.speakers[unit.passage] === speaker);
  if (span) return spanFinder(span);
  if (written) return pairFinder(written);
  if (isExact) return wrongTermFinder(inCase(patternOf(spellings, level === "words")), wrongIn, ["written"]);
  if (wrongIn) return wrongTermFinder(patternOf(spellings, level === "words"), wrongIn, FORMS);
  if (spellings) return textFinder(patternOf(spellings, level === "words"));
  if (phrase?.trim()) return textFinder(patternOf([phrase]));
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
