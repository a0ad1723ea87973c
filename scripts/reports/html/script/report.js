// Starts the page, and keeps it in step with the address.

const sheets = [...document.querySelectorAll(".sheet")];
const splits = [...document.querySelectorAll(".splits button")];
// Rows without words have no list.
const lists = sheets.map((sheet) => sheet.querySelector(".utterances") && listOf(sheet, go));
const splitOf = ({ split }) => Math.max(sheets.findIndex((sheet) => sheet.dataset.name === split), 0);

function showState(state) {
  const chosen = splitOf(state);
  splits.forEach((split, n) => (split.ariaPressed = n === chosen));
  sheets.forEach((sheet, n) => sheet.classList.toggle("aside", n !== chosen));
  lists[chosen]?.show(state);
}

function go(changes, isSmallStep = false) {
  const state = { ...readAddress(), ...changes };
  // The history first notes how far the old state was scrolled.
  writeAddress(state, isSmallStep);
  showState(state);
}

function scrollToChosen() {
  const state = readAddress();
  const chosen = splitOf(state);
  const section = [...sheets[chosen].querySelectorAll("section")].find(({ dataset }) => dataset.name === state.at);
  section?.querySelector("h2").focus({ preventScroll: true });
  if (state.at !== "Utterances" || !lists[chosen]?.scrollToMatch()) section?.scrollIntoView();
}

// On a reload or a way back, the browser itself returns to where the reader was.
function arrive() {
  showState(readAddress());
  if (history.state !== SEEN) scrollToChosen();
  history.replaceState(SEEN, "");
}

document.querySelectorAll("table").forEach(setUpTable);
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
      go({ at: link.textContent, match: "" });
      scrollToChosen();
    };
  }
});
// A filter from one split's tables means nothing in another.
splits.forEach((split, n) => (split.onclick = () => go({ split: sheets[n].dataset.name, show: USUAL.show, match: "", at: "" })));
document.querySelector(".skip").onclick = () => sheets[splitOf(readAddress())].querySelector("[type=search]").focus();
addEventListener("popstate", arrive);

// Printing takes every split.
lists.forEach((list) => list?.show(USUAL));
arrive();
