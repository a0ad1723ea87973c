// One split's list of utterances: it shows a state, and asks `go` for another when the reader chooses.

const PAGE = 25;

// Each row to list, with its places.
function selection({ rows, about }, filter, search) {
  const { level, systems } = about;
  const pattern = search.trim() && patternOf([search]);
  const finder = pattern ? textFinder(pattern) : finderOf(filter, level);
  const only = !pattern && filter.system ? systems.indexOf(filter.system) : -1;
  const isNamed = (row) => [row.id, ...row.metadata.map(([, value]) => value)].some((text) => text.search(pattern) >= 0);
  const termFinder = filter.spellings || filter.written ? finderOf(filter, level) : null;
  const hasTerm = (row) => placesOf(row, termFinder, level, systems.indexOf(filter.system)).length > 0;
  const isInFilter = (place) => !filter.speaker || !place.row.speakers || place.row.speakers[place.passage] === filter.speaker;
  return rows
    .filter((row) => filter.keeps(row) && (!termFinder || hasTerm(row)))
    .map((row) => ({ row, places: finder ? placesOf(row, finder, level, only).filter(isInFilter) : [] }))
    .filter(({ row, places }) => !pattern || places.length || isNamed(row));
}

function statusOf(listed, filter, { rows, about }) {
  const absent = filter.topic ? filter.total - (filter.rows ?? rows).length : 0;
  return [
    `${grouped(listed.length)} of ${plural(about.total, "utterance")}`,
    filter.topic && `${filter.topic}: ${filter.label}`,
    absent && `${grouped(absent)} more are not in this page`,
  ].filter(Boolean).join(" · ");
}

function listOf(sheet, go) {
  const part = (selector) => sheet.querySelector(`.utterances ${selector}`);
  const data = JSON.parse(part("script").textContent);
  data.rows.forEach((row) => (row.categories = data.about.categories));
  const [form, list, more] = ["form", ".rows", ".more"].map(part);
  const { search, filter, sort, raw } = form.elements;
  const [sorts, filters] = [sortsOf(data.about), filtersOf(data.about)];
  const view = { ...data.about, raw: false };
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
    listed = selection(data, chosen, state.search);
    listed.sort((a, b) => sorts.get(sort.value)(a.row, b.row) || a.row.row - b.row.row);
    places = listed.flatMap((entry) => entry.places);
    const isGone = !filters.has(state.show);
    part("[role=status]").textContent = (isGone ? "The address names a filter that this page lacks. " : "") + statusOf(listed, chosen, data);
    part(".widen").hidden = listed.length > 0 || !state.search.trim() || filter.value === USUAL.show;
    part(".steps").hidden = !places.length;
    list.replaceChildren();
    draw(PAGE);
  }

  // From 1. Any other number points at none.
  function point(number) {
    const place = places[number - 1];
    current = place ? number : 0;
    part("output").textContent = (place ? `${grouped(number)} of ` : "") + plural(places.length, "match", "matches");
    list.querySelectorAll(".current").forEach((node) => node.classList.remove("current"));
    if (!place) return;
    const position = listed.findIndex(({ row }) => row === place.row);
    draw(PAGE * Math.ceil((position + 1) / PAGE));
    listed[position].reveal(place);
    place.finds.flatMap((find) => find.nodes ?? []).forEach((node) => node.classList.add("current"));
  }

  function show(state) {
    if (search.value !== state.search) search.value = state.search;
    filter.value = filters.has(state.show) ? state.show : USUAL.show;
    sort.value = sorts.has(state.sort) ? state.sort : USUAL.sort;
    raw.checked = Boolean(state.raw);
    if (view.raw !== raw.checked) list.querySelectorAll(".raw").forEach((node) => (node.open = raw.checked || node.matches(".needed")));
    view.raw = raw.checked;
    const wanted = JSON.stringify([state.show, state.search, state.sort]);
    if (wanted !== drawn) select(state);
    drawn = wanted;
    point(Number(state.match));
  }

  // Whether there is a match to scroll to.
  function scrollToMatch() {
    const node = [...list.querySelectorAll(".current")].find((own) => !own.closest("details:not([open])"));
    node?.scrollIntoView({ block: "center" });
    return Boolean(node);
  }

  const choose = (changes, isSmallStep) => go({ match: "", at: "Utterances", ...changes }, isSmallStep);
  function step(by) {
    if (!places.length) return;
    const from = current || (by > 0 ? 0 : 1);
    choose({ match: String(((from - 1 + by + places.length) % places.length) + 1) }, true);
    scrollToMatch();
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
  filter.onchange = () => choose({ show: filter.value });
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
    choose({ show: USUAL.show });
    search.focus();
  };
  more.onclick = () => {
    const next = list.children.length;
    draw(next + PAGE);
    listed[next].node.focus({ preventScroll: true });
  };
  const linked = [...filters.keys()].slice(filters.size - data.about.links.length);
  return { show, scrollToMatch, follow: (link) => choose({ show: linked[link], search: "" }) };
}
