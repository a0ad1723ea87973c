// A row's passages, each with every system's share of it. Those of a long row are folded.

// In units of each level: how much is shown at first, and how much if there are matches to show.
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

function whoNode(row, passage, level, player) {
  const node = element("p", { className: "who" });
  if (row.speakers?.[passage]) node.append(isolated(speakerName(row.speakers[passage])));
  const system = Math.max(row.outputs.findIndex(({ times }) => times), 0);
  const { units, bounds } = alignmentOf(row, system, level);
  const time = bounds[passage] < bounds[passage + 1] ? units[bounds[passage]].time : undefined;
  if (time !== undefined) {
    const play = () => player.play(system, bounds[passage]);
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
    if (player) {
      line.classList.add("playable");
      line.onclick = ({ target }) => {
        const unit = target.closest("[data-unit]");
        if (unit && getSelection().isCollapsed) player.play(system, Number(unit.dataset.unit));
      };
    }
    return element("div", { className: "output" }, ...heading(system), line);
  });
  const raw = row.reference === undefined ? [] : [rawNode(row, passage, finds, view)];
  return element("div", {}, element("div", { className: "outputs" }, ...outputs), ...raw);
}

// The first that have a match, or else those from the first error on.
function firstShown({ units, bounds }, finds, level) {
  const all = [...finds.keys()];
  const found = all.filter((passage) => finds[passage].some((own) => own.length));
  if (units.length <= 2 * ROOM[level].plain) return all;
  let room = ROOM[level][found.length ? "found" : "plain"];
  const candidates = found.length ? found : all.slice(units.find(isError)?.passage ?? 0);
  const shown = [];
  for (const passage of candidates) {
    if (room <= 0) break;
    room -= bounds[passage + 1] - bounds[passage];
    shown.push(passage);
  }
  return shown;
}

// `open` shows some passages, and leaves open what is open.
function foldedPassages(row, places, finds, view, player) {
  const { level, systems } = view;
  const [node, shown] = [element("div", { className: "passages" }), []];
  const heading = (system) => (systems[system] ? [element("h4", {}, isolated(systems[system]))] : []);

  function fold(start, stop) {
    const within = systems.map((_, system) => {
      const { units, bounds } = alignmentOf(row, system, level);
      return units.slice(bounds[start], bounds[stop]);
    });
    const errors = within.map((units) => units.filter(isError).length);
    const matches = places.filter(({ passage }) => passage >= start && passage < stop).length;
    const counts = [
      plural(within[0].filter((unit) => unit.reference).length, nounOf(level)),
      errors.length > 1 ? `${errors.map(grouped).join(" / ")} errors` : plural(errors[0], "error"),
      ...(matches ? [plural(matches, "match", "matches")] : []),
    ];
    return foldNode(counts, () => open([...finds.keys()].slice(start, stop))[0].focus({ preventScroll: true }));
  }

  function add(passage) {
    const turn = Object.assign(passageNode(row, passage, finds[passage], view, player, heading), { className: "turn", tabIndex: -1 });
    turn.prepend(whoNode(row, passage, level, player));
    node.insertBefore(turn, shown.slice(passage).find(Boolean) ?? null);
    return turn;
  }

  function open(passages) {
    const turns = passages.map((passage) => (shown[passage] ??= add(passage)));
    node.querySelectorAll(":scope > .fold").forEach((old) => old.remove());
    for (let start = 0, stop = 0; start < finds.length; start = ++stop) {
      while (stop < finds.length && !shown[stop]) stop++;
      if (start < stop) node.insertBefore(fold(start, stop), shown[stop] ?? null);
    }
    return turns;
  }

  open(firstShown(alignmentOf(row, 0, level), finds, level));
  return { node, open };
}
