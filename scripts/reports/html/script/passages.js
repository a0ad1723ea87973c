// A row's passages, each with every system's share of it. Those of a long row are folded.

// In units of each level: how much is shown at first, and how much for matches or for a click on a fold.
const ROOM = { words: { plain: 150, found: 600 }, characters: { plain: 500, found: 2000 } };

// For each passage and system, the finds that reach into it. One that starts on a dropped word may start a passage early.
function findsByPassage(row, places, level) {
  const finds = alignmentOf(row, 0, level).bounds.slice(1).map(() => row.outputs.map(() => []));
  for (const place of places) {
    place.finds.forEach((find, system) => {
      const alignment = alignmentOf(row, system, level);
      const last = alignment.units[Math.max(find.to - 1, find.from)]?.passage ?? finds.length - 1;
      const first = Math.min(last, place.passage, ...find.ranges.map((range) => rawPassage(alignment, range, place.passage)));
      for (let passage = first; passage <= last; passage++) finds[passage][system].push(find);
    });
  }
  return finds;
}

function whoNode(row, passage, finds, view, player) {
  const { level } = view;
  const node = element("p", { className: "who" });
  if (row.speakers?.[passage]) node.append(speakerButton(row, row.speakers[passage], view));
  for (const find of finds.flat().filter(({ isName }) => isName)) {
    node.firstChild?.classList.add("found");
    find.nodes = [node.firstChild ?? node];
  }
  const system = Math.max(row.outputs.findIndex(({ times }) => times), 0);
  const { units, bounds } = alignmentOf(row, system, level);
  const time = bounds[passage] < bounds[passage + 1] ? units[bounds[passage]].time : undefined;
  if (time !== undefined) {
    const play = () => player.play(system, bounds[passage], 0);
    node.append(player ? button("link", play, `▶ ${clock(time)}`) : element("span", {}, clock(time)));
  } else if (!row.speakers) {
    const read = sum(units.slice(0, bounds[passage]).map((unit) => unit.reference !== ""));
    node.append(element("span", {}, `${nounOf(level)} ${grouped(read + 1)}`));
  }
  return node;
}

// `heading` gives what stands over a system's share.
function passageNode(row, passage, finds, view, player, heading) {
  const outputs = row.outputs.map((_, system) => {
    const alignment = alignmentOf(row, system, view.level);
    const [start, stop] = alignment.bounds.slice(passage);
    const line = alignmentNode(alignment, start, stop, finds[system], { level: view.level, playable: Boolean(player) });
    player?.makePlayable(line, system);
    return element("div", { className: "output" }, ...heading(system), line);
  });
  const raw = row.reference === undefined ? [] : [rawNode(row, passage, finds, view)];
  return element("div", {}, element("div", { className: "outputs" }, ...outputs), ...raw);
}

// As many of the passages as fill the room, in the order given.
function filling(passages, { bounds }, room) {
  const fitting = [];
  for (const passage of passages) {
    if (room <= 0) break;
    room -= bounds[passage + 1] - bounds[passage];
    fitting.push(passage);
  }
  return fitting;
}

// The first that have a match, or else those from the first error on.
function firstShown(listed, alignment, finds, level) {
  const { units, bounds } = alignment;
  if (sum(listed.map((passage) => bounds[passage + 1] - bounds[passage])) <= 2 * ROOM[level].plain) return listed;
  const found = listed.filter((passage) => finds[passage].some((own) => own.length));
  if (found.length) return filling(found, alignment, ROOM[level].found);
  const first = listed.findIndex((passage) => units.slice(bounds[passage], bounds[passage + 1]).some(isError));
  return filling(listed.slice(Math.max(first, 0)), alignment, ROOM[level].plain);
}

// With a chosen speaker, the others' passages are not listed, not even in the folds.
function foldedPassages(row, places, finds, view, player) {
  const { level, systems, speaker } = view;
  const alignments = systems.map((_, system) => alignmentOf(row, system, level));
  const listed = [...finds.keys()].filter((passage) => !speaker || speakerAt(row, passage) === speaker);
  const [node, turns] = [element("div", { className: "passages" }), new Map()];
  const heading = (system) => (systems[system] ? [element("h4", {}, isolated(systems[system]))] : []);

  // A click opens the ends that adjoin what is shown.
  function fold(passages) {
    const within = alignments.map(({ units, bounds }) => passages.flatMap((passage) => units.slice(bounds[passage], bounds[passage + 1])));
    const errors = within.map((units) => units.filter(isError).length);
    const inside = new Set(passages);
    const matches = places.filter(({ passage }) => inside.has(passage)).length;
    const counts = [
      plural(within[0].filter((unit) => unit.reference).length, nounOf(level)),
      errors.length > 1 ? `${errors.map(grouped).join(" / ")} errors` : plural(errors[0], "error"),
      ...(matches ? [plural(matches, "match", "matches")] : []),
    ];
    const ends = [passages[0] !== listed[0] && passages, passages.at(-1) !== listed.at(-1) && passages.toReversed()].filter(Boolean);
    const some = new Set(ends.flatMap((end) => filling(end, alignments[0], ROOM[level].found / ends.length)));
    const opener = (chosen) => () => {
      open(chosen);
      turns.get(chosen[0]).focus({ preventScroll: true });
    };
    return foldNode(counts, opener(passages.filter((passage) => some.has(passage))), some.size < passages.length && opener(passages));
  }

  function turnNode(passage) {
    const turn = Object.assign(passageNode(row, passage, finds[passage], view, player, heading), { className: "turn", tabIndex: -1 });
    turn.prepend(whoNode(row, passage, finds[passage], view, player));
    return turn;
  }

  // Shows these and no others. A turn that stays is not moved, or it would lose the focus.
  function showOnly(passages) {
    const wanted = new Set(passages);
    node.querySelectorAll(":scope > .folded").forEach((old) => old.remove());
    for (const [passage, turn] of turns) {
      if (!wanted.has(passage) && turns.delete(passage)) turn.remove();
    }
    let [next, folded] = [node.firstChild, []];
    for (const passage of listed) {
      if (!wanted.has(passage)) {
        folded.push(passage);
        continue;
      }
      if (folded.length) node.insertBefore(fold(folded), next);
      folded = [];
      if (turns.has(passage)) next = next.nextSibling;
      else turns.set(passage, node.insertBefore(turnNode(passage), next));
    }
    if (folded.length) node.append(fold(folded));
  }

  const open = (passages) => showOnly([...turns.keys(), ...passages]);
  showOnly(firstShown(listed, alignments[0], finds, level));
  return { node, turns, open, showOnly };
}
