// Draws one row of the list: an utterance, or a whole recording.

function tallyNode(output, level) {
  const [, substituted, deleted, inserted] = output.counts.map(grouped);
  const rate = element("b", {}, percent(errorsOf(output), lengthOf(output)));
  const counts = `${plural(errorsOf(output), "error")} in ${plural(lengthOf(output), nounOf(level))}`;
  return element("p", { className: "tally" }, rate, ` ${counts} · ${substituted} wrong, ${deleted} missing, ${inserted} extra`);
}

function headNode(row, { systems, level }) {
  const metadata = row.metadata.map(([name, value]) => element("span", {}, isolated(name), " ", isolated(value)));
  const head = element("div", { className: "head" }, element("h3", {}, isolated(row.id)));
  head.append(element("p", { className: "metadata" }, ...metadata));
  if (systems.length === 1) head.append(tallyNode(row.outputs[0], level));
  return head;
}

// A system's name and figures, and what there is to say about its alignment.
function systemHeading(output, name, level) {
  const nodes = name ? [element("h4", {}, isolated(name)), tallyNode(output, level)] : [];
  if (output.edits?.length === 0 && !output.cut) nodes.push(element("p", { className: "note" }, "Both sides are empty."));
  if (output.cut) {
    const text = `The last ${plural(output.cut, nounOf(level))} of this alignment are left out. The counts include them.`;
    nodes.push(element("p", { className: "caveat" }, text));
  }
  return nodes;
}

// `passages` are those of a recording, and `reveal` opens the ones that show a place.
function utteranceOf(row, places, view) {
  const { systems, level } = view;
  markUnits(row, view);
  const player = row.audio ? playerOf(row, level) : null;
  const finds = findsByPassage(row, places, level);
  const heading = (system) => systemHeading(row.outputs[system], systems[system], level);
  const item = (...body) => element("li", { tabIndex: -1 }, headNode(row, view), ...body, player?.node ?? "");
  if (finds.length === 1) return { node: item(passageNode(row, 0, finds[0], view, player, heading)), reveal() {} };

  const passages = foldedPassages(row, places, finds, view, player);
  function jump(system, unit) {
    const { passage } = alignmentOf(row, system, level).units[unit];
    const speaker = speakerAt(row, passage) === view.speaker ? view.speaker : "";
    view.choose({ speaker, turn: `${row.row}-${passage}` });
  }
  const strips = stripsOf(row, (system) => places.flatMap((place) => place.finds[system] ?? []), view, jump);
  const overviews = strips.map((strip, system) => element("div", { className: "overview" }, ...heading(system), strip));
  const shows = (passage, place) => finds[passage].some((own, system) => own.includes(place.finds[system]));
  return {
    node: item(...overviews, keyOf(strips), passages.node),
    passages,
    reveal: (place) => passages.open([...finds.keys()].filter((passage) => shows(passage, place))),
  };
}
