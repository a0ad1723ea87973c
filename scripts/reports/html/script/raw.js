// Draws a passage's texts as they were written, with their errors underlined and their matches highlighted.

// What normalization dropped between two passages goes to the earlier, but an opening quotation mark stays with its word.
function rawCut(alignment, side, passage) {
  const { text, starts, ends } = alignment[side].written;
  if (passage === 0) return 0;
  let n = alignment.bounds[passage];
  while (n < alignment.units.length && !alignment.units[n][side]) n++;
  if (n >= alignment.units.length) return text.length;
  const before = ends[n - 1] ?? 0;
  const space = text.slice(before, starts[n]).search(/\s\S*$/);
  return space < 0 ? Math.max(starts[n], before) : before + space + 1;
}

// The passage that shows a range of a raw text.
function rawPassage(alignment, { side, start }, near) {
  let passage = near;
  while (passage > 0 && rawCut(alignment, side, passage) > start) passage--;
  return passage;
}

// What a find covers in one of its system's raw texts.
function rawRanges(find, alignment, side) {
  const { starts, ends } = alignment[side].written;
  return find.ranges.length ? find.ranges.filter((range) => range.side === side) : [{ start: starts[find.from], end: ends[find.to - 1] }];
}

// `found` has each find with its ranges in this text.
function rawText(alignment, side, passage, found, isShared) {
  const { text, starts, ends } = alignment[side].written;
  const [start, end] = [passage, passage + 1].map((n) => rawCut(alignment, side, n));
  const [kinds, owners] = [Array(end - start).fill(""), Array(end - start).fill(null)];
  const paint = (list, value, from, to) => list.fill(value, Math.max(from - start, 0), Math.max(to - start, 0));
  // A reference that several systems share has no errors of its own.
  for (let n = alignment.bounds[passage]; n < alignment.bounds[passage + 1] && !isShared; n++) {
    if (isError(alignment.units[n])) paint(kinds, alignment.units[n].kind, starts[n], ends[n]);
  }
  for (const [find, ranges] of found) ranges.forEach((range) => paint(owners, find, range.start, range.end));

  const line = element("dd", { dir: directionOf(text.slice(start, end)) });
  for (let from = 0, to = 1; from < kinds.length; from = to++) {
    while (to < kinds.length && kinds[to] === kinds[from] && owners[to] === owners[from]) to++;
    const [piece, find] = [text.slice(start + from, start + to), owners[from]];
    const node = find || kinds[from] ? element(find ? "mark" : "span", { className: kinds[from] }, piece) : piece;
    if (find) (find.nodes ??= []).push(node);
    line.append(node);
  }
  return line;
}

// It opens by itself on a match that the alignment does not spell.
function rawNode(row, passage, finds, { systems, level, raw }) {
  const alignments = systems.map((_, system) => alignmentOf(row, system, level));
  const foundBy = (system, side) => finds[system].map((find) => [find, rawRanges(find, alignments[system], side)]);
  const entry = (label, system, side, found = foundBy(system, side), isShared = false) => [
    element("dt", {}, isolated(label)),
    rawText(alignments[system], side, passage, found, isShared),
  ];
  const inShared = row.outputs.flatMap((output, system) => (output.reference === undefined ? foundBy(system, "reference") : []));
  const entries = row.outputs.flatMap((output, system) => [
    ...(output.reference === undefined ? [] : entry(`reference for ${systems[system]}`, system, "reference")),
    ...entry(systems[system] || "prediction", system, "prediction"),
  ]);
  const texts = element("dl", {}, ...entry("reference", 0, "reference", inShared, systems.length > 1), ...entries);
  const isNeeded = finds.flat().some((find) => find.onlyWritten);
  const className = isNeeded ? "raw needed" : "raw";
  return element("details", { className, open: raw || isNeeded }, element("summary", {}, "Raw text"), texts);
}
