// One split's list of utterances: it shows a state, and asks `go` for another when the reader chooses.

const PAGE = 25;

// Each row to list, with its places.
function selection({ rows, about }, filter, { search, speaker, row: number }) {
  const { level, systems } = about;
  const pattern = search.trim() && patternOf(search);
  const finder = pattern ? searchFinder(pattern) : finderOf(filter);
  const only = !pattern && filter.system ? systems.indexOf(filter.system) : -1;
  const isNamed = (row) => [row.id, ...row.metadata.map(([, value]) => value)].some((text) => text.search(pattern) >= 0);
  const isOfSpeaker = ({ row, passage }) => !speaker || speakerAt(row, passage) === speaker;
  const hasSpeaker = (row) => !speaker || (row.speakers?.includes(speaker) && (!number || number === `${row.row}`));
  return rows
    .filter((row) => filter.keeps(row) && hasSpeaker(row))
    .map((row) => ({ row, places: finder ? placesOf(row, finder, level, only).filter(isOfSpeaker) : [] }))
    .filter(({ row, places }) => !pattern || places.length || isNamed(row));
}

function statusOf(listed, filter, speaker, { rows, about }) {
  const absent = filter.topic ? filter.total - (filter.rows ?? rows).length : 0;
  return [
    `${grouped(listed.length)} of ${plural(about.total, "utterance")}`,
    filter.topic && `${filter.topic}: ${filter.label}`,
    speaker && `only the turns of ${speakerName(speaker)}`,
    absent && `${grouped(absent)} more are not in this page`,
  ].filter(Boolean).join(" · ");
}

function listOf(sheet, go) {
  const part = (selector) => sheet.querySelector(`.utterances ${selector}`);
  const data = JSON.parse(part("script").textContent);
  data.rows.forEach((row) => (row.categories = data.about.categories));
  const [form, list, more] = ["form", ".rows", ".more"].map(part);
  const { search, filter, speaker, sort, raw } = form.elements;
  const [sorts, filters] = [sortsOf(data.about), filtersOf(data.about)];
  const speakers = fillSpeakers(speaker, data.rows);
  const view = { ...data.about, raw: false, speaker: "", choose: chooseInRow };
  let drawn, listed, places, current, isTyping;

  function draw(count) {
    for (const entry of listed.slice(list.children.length, count)) {
      Object.assign(entry, utteranceOf(entry.row, entry.places, view));
      list.append(entry.node);
    }
    more.hidden = list.children.length === listed.length;
  }

  function select(state) {
    const chosen = filters.get(filter.value);
    listed = selection(data, chosen, { ...state, speaker: view.speaker });
    listed.sort((a, b) => sorts.get(sort.value)(a.row, b.row) || a.row.row - b.row.row);
    places = listed.flatMap((entry) => entry.places);
    const isGone = !filters.has(state.show);
    part("[role=status]").textContent = (isGone ? "The address names a filter that this page lacks. " : "") + statusOf(listed, chosen, view.speaker, data);
    part(".widen").hidden = listed.length > 0 || !state.search.trim() || (filter.value === USUAL.show && !view.speaker);
    part(".steps").hidden = !places.length;
    list.replaceChildren();
    draw(PAGE);
  }

  function drawnEntry(number) {
    const position = listed.findIndex(({ row }) => row.row === number);
    draw(PAGE * Math.ceil((position + 1) / PAGE));
    return listed[position];
  }

  // A row, or one of its turns with those around it.
  function pointAtTurn(turn) {
    list.querySelector(".chosen")?.classList.remove("chosen");
    const [number, passage] = turn.split("-").map((digits) => parseInt(digits));
    const { node, passages } = drawnEntry(number) ?? {};
    passages?.open([passage - 1, passage, passage + 1]);
    (passages?.turns.get(passage) ?? node)?.classList.add("chosen");
  }

  // From 1. Any other number points at none.
  function point(number) {
    const place = places[number - 1];
    current = place ? number : 0;
    part("output").textContent = (place ? `${grouped(number)} of ` : "") + plural(places.length, "match", "matches");
    list.querySelectorAll(".current").forEach((node) => node.classList.remove("current"));
    if (!place) return;
    drawnEntry(place.row.row).reveal(place);
    place.finds.flatMap((find) => find.nodes ?? []).forEach((node) => node.classList.add("current"));
  }

  function show(state) {
    if (search.value !== state.search) search.value = state.search;
    filter.value = filters.has(state.show) ? state.show : USUAL.show;
    sort.value = sorts.has(state.sort) ? state.sort : USUAL.sort;
    view.speaker = speaker.value = speakers.includes(state.speaker) ? state.speaker : "";
    raw.checked = Boolean(state.raw);
    if (view.raw !== raw.checked) list.querySelectorAll(".raw").forEach((node) => (node.open = raw.checked || node.matches(".needed")));
    view.raw = raw.checked;
    const wanted = JSON.stringify([state.show, state.speaker, state.row, state.search, state.sort]);
    if (wanted !== drawn) select(state);
    drawn = wanted;
    point(Number(state.match));
    pointAtTurn(state.turn);
  }

  // To the chosen turn or the current match, and whether there is one.
  function scrollToPlace() {
    const node = [...list.querySelectorAll(".chosen, .current")].find((own) => !own.closest("details:not([open])"));
    node?.scrollIntoView({ block: node.matches("li") ? "start" : "center" });
    if (node?.matches(".chosen")) node.focus({ preventScroll: true });
    return Boolean(node);
  }

  // For each row that is drawn, its open passages.
  const opened = () => listed.slice(0, list.children.length).map(({ passages }) => [...(passages?.turns.keys() ?? [])]);
  function reopen(rows = []) {
    draw(rows.length);
    [...list.children].slice(Math.max(rows.length, PAGE)).forEach((node) => node.remove());
    more.hidden = list.children.length === listed.length;
    rows.forEach((passages, n) => passages.length && listed[n]?.passages?.showOnly(passages));
    point(current);
    pointAtTurn(readAddress().turn);
  }

  const choose = (changes, isSmallStep) => go({ match: "", turn: "", at: "Utterances", ...changes }, isSmallStep);
  // A filter of one speaker's errors does not outlast the choice of that speaker.
  const chooseSpeaker = (changes) => {
    const isStale = filters.get(filter.value).speaker && changes.speaker !== view.speaker;
    choose(isStale ? { ...changes, show: USUAL.show } : changes);
  };
  function chooseInRow(changes) {
    chooseSpeaker(changes);
    scrollToPlace();
  }
  const withSpeaker = (show) => ({ show, speaker: filters.get(show).speaker ?? "", row: "" });
  function step(by) {
    if (!places.length) return;
    const from = current || (by > 0 ? 0 : 1);
    choose({ match: String(((from - 1 + by + places.length) % places.length) + 1) }, true);
    scrollToPlace();
  }

  sort.append(...[...sorts.keys()].map((label) => element("option", {}, label)));
  fillFilters(filter, filters);
  search.oninput = () => {
    choose({ search: search.value }, isTyping && Boolean(readAddress().search));
    isTyping = true;
  };
  search.onblur = () => (isTyping = false);
  search.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) step(event.shiftKey ? -1 : 1);
  };
  filter.onchange = () => choose(filters.get(filter.value).speaker ? withSpeaker(filter.value) : { show: filter.value });
  speaker.onchange = () => chooseSpeaker({ speaker: speaker.value, row: "" });
  sort.onchange = () => choose({ sort: sort.value });
  raw.onchange = () => go({ raw: raw.checked ? "yes" : "" }, true);
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = (event) => {
    event.preventDefault();
    choose({ ...USUAL, split: readAddress().split, at: "Utterances" });
  };
  part(".previous").onclick = () => step(-1);
  part(".next").onclick = () => step(1);
  part(".widen").onclick = () => {
    choose(withSpeaker(USUAL.show));
    search.focus();
  };
  more.onclick = () => {
    const next = list.children.length;
    draw(next + PAGE);
    listed[next].node.focus({ preventScroll: true });
  };
  const linked = [...filters.keys()].slice(filters.size - data.about.links.length);
  // A link to one place points at it, since that may lie deep in a recording.
  function follow(link) {
    choose({ ...withSpeaker(linked[link]), search: "" });
    if (places.length === 1 && !view.speaker) choose({ match: "1" }, true);
  }
  return { show, scrollToPlace, opened, reopen, follow };
}
