// Unpacks what alignments.py wrote.

const SIDES = ["reference", "prediction"];

const isError = ({ kind }) => kind !== "" && kind !== "H";
const gapOf = (level) => (level === "words" ? " " : "");
// Phones can take the place of words.
const nounOf = (level) => (level === "words" ? document.querySelector("main").dataset.word : "character");
const errorsOf = ({ counts }) => sum(counts.slice(1));
const lengthOf = ({ counts }) => sum(counts.slice(0, 3));

const speakerAt = (row, passage) => row.speakers?.[passage];

// The units of one system's alignment, each of its sides, and the units at which its passages start and end.
function alignmentOf(row, system, level) {
  const output = row.outputs[system];
  return (output.alignment ??= unpacked(output, output.reference ?? row.reference, row.categories, level));
}

function unpacked(output, reference, categories, level) {
  const split = (run) => (level === "words" ? run.split(" ") : [...run]);
  const units = (output.edits ?? [])
    .flatMap((edit) => (typeof edit === "string" ? split(edit).map((unit) => ["", unit, unit]) : [edit]))
    .map(([kind, reference, prediction]) => ({ kind, reference, prediction }));
  units.filter(isError).forEach((unit, n) => (unit.category = categories[output.categories?.[n]]));
  const bounds = [0, ...(output.breaks ?? []), units.length];
  let [hundredths, passage] = [0, 0];
  units.forEach((unit, n) => {
    while (n >= bounds[passage + 1]) passage++;
    unit.passage = passage;
    if (output.times) unit.time = (hundredths += output.times[n]) / 100;
  });
  return {
    units,
    bounds,
    reference: sideOf(units, "reference", reference, output.referenceSpans, gapOf(level)),
    prediction: sideOf(units, "prediction", output.prediction, output.predictionSpans, gapOf(level)),
  };
}

// The text as written and as scored, each with the units' spans in it. A unit that the side lacks has an empty span.
function sideOf(units, side, text = "", unusual = [], gap) {
  const written = { text, starts: [], ends: [] };
  const scored = { text: units.map((unit) => unit[side] && unit[side] + gap).join(""), starts: [], ends: [] };
  let [end, next, due, offset] = [-gap.length, 0, unusual[0], 0];
  units.forEach(({ [side]: unit }, n) => {
    let [distance, length] = [unit ? gap.length : 0, unit.length];
    if (n === due) {
      [distance, length] = unusual.slice(next + 1, next + 3);
      due += unusual[(next += 3)];
    }
    written.starts.push(Math.max(end + distance, 0));
    written.ends.push(Math.max((end += distance + length), 0));
    scored.starts.push(offset);
    scored.ends.push(offset + unit.length);
    offset += unit ? unit.length + gap.length : 0;
  });
  return { written, scored };
}

// How many of the rising numbers are at most this one.
function countUpTo(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
