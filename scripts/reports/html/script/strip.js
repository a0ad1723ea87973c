// A recording's errors from its start to its end, with a lane for each speaker.

const BINS = 100;
const MOST_LANES = 8;
const OTHERS = " others";
const LANE_HEIGHT = 10;

// For each passage, its lane's name. Those who say least share one, unless one of them is chosen.
function lanesOf({ speakers }, { bounds }, chosen) {
  const names = bounds.slice(1).map((_, passage) => (speakers ? speakers[passage] || "unknown" : ""));
  const sizes = new Map();
  names.forEach((name, n) => sizes.set(name, (sizes.get(name) ?? 0) + bounds[n + 1] - bounds[n]));
  const main = [...sizes.keys()].sort((a, b) => (b === chosen) - (a === chosen) || sizes.get(b) - sizes.get(a)).slice(0, MOST_LANES - 1);
  return names.map((name) => (sizes.size <= MOST_LANES || main.includes(name) ? name : `${sizes.size - main.length}${OTHERS}`));
}

// By time where it is known, and otherwise by the reference's units.
function axisOf({ units }, level) {
  const isTimed = units[0].time !== undefined;
  let read = 0;
  const places = units.map((unit) => (isTimed ? Math.max(unit.time, 0) : unit.reference ? read++ : read));
  const first = isTimed ? places.reduce((a, b) => Math.min(a, b)) : 0;
  const length = places.reduce((a, b) => Math.max(a, b), read) - first || 1;
  return {
    binOf: (unit) => Math.min(Math.floor((BINS * (places[unit] - first)) / length), BINS - 1),
    label(bin) {
      const place = first + (length * bin) / BINS;
      return isTimed ? clock(place) : bin ? `${nounOf(level)} ${grouped(Math.round(place))}` : "start";
    },
  };
}

// Each lane's bins. A bin leads to its first match, or else to its first mark or error.
function binsOf(alignment, lanes, axis, finds) {
  const isShared = (name) => name.endsWith(OTHERS);
  const names = [...new Set(lanes)].sort((a, b) => isShared(a) - isShared(b));
  const bins = new Map(names.map((name) => [name, []]));
  const matches = new Set(finds.map(({ from }) => from));
  alignment.units.forEach((unit, n) => {
    const at = axis.binOf(n);
    const bin = (bins.get(lanes[unit.passage])[at] ??= { at, first: n, errors: 0, marked: 0, length: 0 });
    if (isError(unit)) bin.error ??= n;
    if (unit.mark) bin.mark ??= n;
    if (matches.has(n)) bin.match ??= n;
    bin.errors += isError(unit);
    bin.marked += Boolean(unit.mark);
    bin.length += unit.reference !== "";
  });
  return new Map([...bins].map(([name, own]) => [name, own.filter(Boolean)]));
}

function laneNode(bins, most, describe, open) {
  const lane = shape("svg", { viewBox: `0 0 ${BINS} ${LANE_HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true });
  const bar = (name, x, y, height) => shape("rect", { class: name, x, y, width: name === "wrong" ? 0.8 : 1, height });
  for (const { at, errors, match, marked, length } of bins) {
    const height = errors && Math.max(0.8 * LANE_HEIGHT * Math.min(errors / most, 1), 0.6);
    lane.append(bar("speech", at, 0, LANE_HEIGHT), bar("wrong", at, LANE_HEIGHT - height, height));
    if (marked) lane.append(bar("mark", at, 0, Math.max(0.35 * LANE_HEIGHT * Math.min(marked / length, 1), 0.6)));
    if (match !== undefined) lane.append(bar("match", at, 0, 0.2 * LANE_HEIGHT));
  }
  const nearest = ({ clientX }) => {
    const { left, width } = lane.getBoundingClientRect();
    const distance = ({ at }) => Math.abs(at + 0.5 - (BINS * (clientX - left)) / width);
    return bins.reduce((best, bin) => (distance(bin) < distance(best) ? bin : best));
  };
  lane.onclick = (event) => open(nearest(event));
  lane.onpointermove = (event) => (lane.parentNode.title = describe(nearest(event)));
  return lane;
}

// One stop for the keyboard: arrows move along the recording, and Enter goes there.
function steer(strip, stops, describe, open) {
  const cursor = shape("rect", { class: "cursor", y: 0, width: 1, height: LANE_HEIGHT });
  let position;
  function move(to) {
    position = Math.min(Math.max(to, 0), stops.length - 1);
    const { bin, lane } = stops[position];
    cursor.setAttribute("x", bin.at);
    lane.append(cursor);
    Object.assign(strip, { ariaValueNow: position, ariaValueText: describe(bin) });
  }
  strip.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
    if (event.altKey || event.metaKey || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) move(position + step);
    else open(stops[position].bin);
  };
  Object.assign(strip, { tabIndex: 0, role: "slider", ariaValueMin: 0, ariaValueMax: stops.length - 1 });
  move(0);
}

// One for each system, all on one scale. `jump` goes to a system's unit.
function stripsOf(row, findsOf, view, jump) {
  const alignments = row.outputs.map((_, system) => alignmentOf(row, system, view.level));
  const lanes = lanesOf(row, alignments[0], view.speaker);
  const axes = alignments.map((alignment) => alignment.units.length && axisOf(alignment, view.level));
  const bins = alignments.map((alignment, system) => binsOf(alignment, lanes, axes[system], findsOf(system)));
  const counts = bins.flatMap((own) => [...own.values()].flat()).map(({ errors }) => errors).filter(Boolean);
  // The few highest bars are cut, or one burst would flatten all the others.
  const most = counts.sort((a, b) => b - a)[Math.floor(counts.length / 20)];
  const nameOf = (lane) => (row.speakers?.includes(lane) ? speakerButton(row, lane, view) : isolated(lane || "errors"));
  return bins.map((own, system) => (axes[system] ? stripNode(own, axes[system], most, nameOf, (unit) => jump(system, unit)) : ""));
}

function stripNode(lanes, axis, most, nameOf, jump) {
  const names = element("div", { className: "names" });
  const slider = element("div", { className: "lanes", ariaLabel: "Errors along the recording" });
  const describe = ({ at, errors }) => `${axis.label(at)}: ${plural(errors, "error")}`;
  const open = (bin) => jump(bin.match ?? bin.mark ?? bin.error ?? bin.first);
  const stops = [];
  for (const [name, bins] of lanes) {
    if (!bins.length) continue;
    const rate = percent(sum(bins.map(({ errors }) => errors)), sum(bins.map(({ length }) => length)));
    const lane = laneNode(bins, most, describe, open);
    names.append(element("span", {}, nameOf(name), name && element("b", {}, rate)));
    slider.append(lane);
    stops.push(...bins.map((bin) => ({ bin, lane })));
  }
  steer(slider, stops.sort((a, b) => a.bin.at - b.bin.at), describe, open);
  const ticks = [0, BINS / 2, BINS].map((bin) => element("span", {}, axis.label(bin)));
  return element("div", { className: "strip" }, names, slider, element("p", { className: "axis" }, ...ticks));
}

// It names only what the strips have.
function keyOf(strips) {
  const meanings = { speech: "speech", wrong: "errors, higher for more", mark: "wrong speaker", match: "match" };
  const isDrawn = ([name]) => strips.some((strip) => strip && strip.querySelector(`rect.${name}`));
  const entries = Object.entries(meanings).filter(isDrawn);
  return element("p", { className: "key" }, ...entries.map(([className, text]) => element("span", { className }, text)), "Click the strip to go there.");
}

// It leads to that speaker's turns in this recording, and from there back to everyone's.
function speakerButton(row, name, { speaker, choose }) {
  const isChosen = name === speaker;
  const node = button("link", () => choose({ speaker: isChosen ? "" : name, row: `${row.row}`, turn: `${row.row}` }), isolated(speakerName(name)));
  return Object.assign(node, { ariaPressed: isChosen, title: isChosen ? "Show all speakers" : "Show only these turns" });
}
