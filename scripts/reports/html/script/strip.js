// A recording's errors from its start to its end, with a lane for each speaker.

const BINS = 100;
const MOST_LANES = 8;
const OTHERS = " others";
const LANE_HEIGHT = 10;

// For each passage, its lane's name. Those who say least share one.
function lanesOf({ speakers }, { bounds }) {
  const names = bounds.slice(1).map((_, passage) => (speakers ? speakers[passage] || "unknown" : ""));
  const sizes = new Map();
  names.forEach((name, n) => sizes.set(name, (sizes.get(name) ?? 0) + bounds[n + 1] - bounds[n]));
  const main = [...sizes.keys()].sort((a, b) => sizes.get(b) - sizes.get(a)).slice(0, MOST_LANES - 1);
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

// Each lane's bins. A bin leads to its first match, or else to its first error.
function binsOf(alignment, lanes, axis, finds) {
  const isShared = (name) => name.endsWith(OTHERS);
  const names = [...new Set(lanes)].sort((a, b) => isShared(a) - isShared(b));
  const bins = new Map(names.map((name) => [name, []]));
  const matches = new Set(finds.map(({ from }) => from));
  alignment.units.forEach((unit, n) => {
    const at = axis.binOf(n);
    const bin = (bins.get(lanes[unit.passage])[at] ??= { at, first: n, errors: 0, length: 0 });
    if (isError(unit)) bin.error ??= n;
    if (matches.has(n)) bin.match ??= n;
    bin.errors += isError(unit);
    bin.length += unit.reference !== "";
  });
  return new Map([...bins].map(([name, own]) => [name, own.filter(Boolean)]));
}

function laneNode(bins, most, describe, open) {
  const lane = shape("svg", { viewBox: `0 0 ${BINS} ${LANE_HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true });
  const bar = (name, x, y, height) => shape("rect", { class: name, x, y, width: name === "speech" ? 1 : 0.8, height });
  for (const { at, errors, match } of bins) {
    const height = errors && Math.max(0.8 * LANE_HEIGHT * Math.min(errors / most, 1), 0.6);
    lane.append(bar("speech", at, 0, LANE_HEIGHT), bar("wrong", at, LANE_HEIGHT - height, height));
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

// One for each system, all on one scale.
function stripsOf(row, findsOf, level, show) {
  const alignments = row.outputs.map((_, system) => alignmentOf(row, system, level));
  const lanes = lanesOf(row, alignments[0]);
  const axes = alignments.map((alignment) => alignment.units.length && axisOf(alignment, level));
  const bins = alignments.map((alignment, system) => binsOf(alignment, lanes, axes[system], findsOf(system)));
  const counts = bins.flatMap((own) => [...own.values()].flat()).map(({ errors }) => errors).filter(Boolean);
  // The few highest bars are cut, or one burst would flatten all the others.
  const most = counts.sort((a, b) => b - a)[Math.floor(counts.length / 20)];
  return bins.map((own, system) => (axes[system] ? stripNode(own, axes[system], most, (unit) => show(system, unit)) : ""));
}

function stripNode(lanes, axis, most, show) {
  const strip = element("div", { className: "strip", ariaLabel: "Errors along the recording" });
  const describe = ({ at, errors }) => `${axis.label(at)}: ${plural(errors, "error")}`;
  const open = (bin) => show(bin.match ?? bin.error ?? bin.first);
  const stops = [];
  for (const [name, bins] of lanes) {
    if (!bins.length) continue;
    const rate = percent(sum(bins.map(({ errors }) => errors)), sum(bins.map(({ length }) => length)));
    const label = name ? [isolated(speakerName(name)), element("b", {}, rate)] : ["errors"];
    const lane = laneNode(bins, most, describe, open);
    strip.append(element("span", {}, ...label), lane);
    stops.push(...bins.map((bin) => ({ bin, lane })));
  }
  strip.append(element("span", { className: "axis" }, ...[0, BINS / 2, BINS].map((bin) => element("span", {}, axis.label(bin)))));
  steer(strip, stops.sort((a, b) => a.bin.at - b.bin.at), describe, open);
  return strip;
}

const speakerName = (name) => (/^\d+$/.test(name) ? `Speaker ${name}` : name);
