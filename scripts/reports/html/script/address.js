// What the reader chose is kept after the # of the address, for Back, reload and a link sent to someone.

// `row` keeps the chosen speaker to one recording. `turn` is a row's number, and after a hyphen that of a passage in it.
const USUAL = { split: "", show: "All", speaker: "", row: "", search: "", sort: "Most errors", raw: "", match: "", turn: "", at: "" };

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.entries(USUAL).map(([name, usual]) => [name, given.get(name) ?? usual]));
}

// A small step, such as one more letter of a search, takes the place of the last entry in the history.
function writeAddress(state, isSmallStep) {
  const written = (chosen) => `#${new URLSearchParams(Object.entries(chosen).filter(([name, value]) => value !== USUAL[name]))}`;
  if (written(state) === written(readAddress())) return;
  history[isSmallStep ? "replaceState" : "pushState"](null, "", location.href.split("#")[0] + written(state));
}
