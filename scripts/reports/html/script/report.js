// Starts the page, and keeps it in step with the address.

const sheets = [...document.querySelectorAll(".sheet")];
const splits = [...document.querySelectorAll(".splits button")];
// Rows without words have no list.
const lists = sheets.map((sheet) => sheet.querySelector(".utterances") && listOf(sheet, go));
const tables = [...document.querySelectorAll("table")];
const sorters = tables.map(setUpTable);
const splitOf = ({ split }) => Math.max(sheets.findIndex((sheet) => sheet.dataset.name === split), 0);

let shownSplit;

function showState(state) {
  const chosen = splitOf(state);
  splits.forEach((split, n) => (split.ariaPressed = n === chosen));
  sheets.forEach((sheet, n) => sheet.classList.toggle("aside", n !== chosen));
  lists[chosen]?.show(state);
  if (chosen === shownSplit) return;
  shownSplit = chosen;
  fit();
}

function fit() {
  fitTables(tables);
  // The links to the sections may take several lines, and what sticks under them must know.
  document.documentElement.style.setProperty("--nav", `${sheets[shownSplit].querySelector("nav").offsetHeight}px`);
}

function go(changes, isSmallStep = false) {
  const state = { ...readAddress(), ...changes };
  if (!isSmallStep) remember(lists[shownSplit]);
  writeAddress(state, isSmallStep);
  enter();
  showState(state);
}

function scrollToChosen() {
  const state = readAddress();
  const chosen = splitOf(state);
  const section = [...sheets[chosen].querySelectorAll("section")].find(({ dataset }) => dataset.name === state.at);
  section?.querySelector("h2").focus({ preventScroll: true });
  if (state.at !== "Utterances" || !lists[chosen]?.scrollToPlace()) section?.scrollIntoView();
}

function arrive() {
  enter();
  showState(readAddress());
  if (!recall(lists[shownSplit])) scrollToChosen();
}

sheets.forEach((sheet, n) => {
  for (const link of sheet.querySelectorAll("[data-link]")) {
    link.onclick = () => {
      lists[n].follow(Number(link.dataset.link));
      scrollToChosen();
    };
  }
  for (const link of sheet.querySelectorAll("nav a")) {
    link.onclick = (event) => {
      event.preventDefault();
      go({ at: link.textContent, match: "", turn: "" });
      scrollToChosen();
    };
  }
});
// A filter from one split's tables means nothing in another.
splits.forEach((split, n) => (split.onclick = () => go({ split: sheets[n].dataset.name, show: USUAL.show, speaker: "", match: "", turn: "", at: "" })));
document.querySelector(".skip").onclick = () => sheets[shownSplit].querySelector("[type=search]").focus();
addEventListener("resize", fit);
addEventListener("popstate", () => {
  remember(lists[shownSplit]);
  arrive();
});
// Firefox may lose what is stored as late as pagehide, and phones may send no beforeunload.
for (const leaving of ["beforeunload", "pagehide"]) {
  addEventListener(leaving, () => {
    remember(lists[shownSplit]);
    storeMemories(sorters);
  });
}

// Printing takes every split.
lists.forEach((list) => list?.show(USUAL));
loadMemories(sorters);
arrive();
