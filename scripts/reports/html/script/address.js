// What the reader chose is kept after the # of the address, for Back, reload and a link sent to someone.

const USUAL = { split: "", show: "All", search: "", sort: "Most errors", raw: "", match: "", at: "" };
// The state of an entry in the history that the page has shown before.
const SEEN = "seen";

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.entries(USUAL).map(([name, usual]) => [name, given.get(name) ?? usual]));
}

// A small step, such as one more letter of a search, takes the place of the last entry in the history.
function writeAddress(state, isSmallStep) {
  const written = (chosen) => `#${new URLSearchParams(Object.entries(chosen).filter(([name, value]) => value !== USUAL[name]))}`;
  if (written(state) === written(readAddress())) return;
  history[isSmallStep ? "replaceState" : "pushState"](SEEN, "", location.href.split("#")[0] + written(state));
}
