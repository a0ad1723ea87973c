// How the reader left each entry of the history: what was open, where the focus was, and how far the page was scrolled.
// The browser keeps only the scrolling, which is wrong once folds above it have closed.

history.scrollRestoration = "manual";
const memories = new Map();
// The name of the entry that the page shows. The history keeps it as that entry's state.
let shownEntry;

function enter() {
  if (!history.state) history.replaceState(`asrscore ${Math.random()}`, "");
  shownEntry = history.state;
}

// The positions that lead from the body to a node. They hold again once the same things are open.
function pathOf(node) {
  return node === document.body ? [] : [...pathOf(node.parentNode), [...node.parentNode.children].indexOf(node)];
}

const nodeAt = (path) => path.reduce((node, position) => node?.children[position], document.body);

function remember(list) {
  const raws = [...document.querySelectorAll(".raw[open]")].map(pathOf);
  memories.set(shownEntry, { opened: list?.opened(), raws, focus: pathOf(document.activeElement ?? document.body), scrollY });
}

// Whether there was anything to return to.
function recall(list) {
  const memory = memories.get(shownEntry);
  if (!memory) return false;
  list?.reopen(memory.opened);
  const raws = new Set(memory.raws.map(nodeAt));
  document.querySelectorAll(".raw").forEach((raw) => (raw.open = raws.has(raw)));
  document.activeElement?.blur();
  nodeAt(memory.focus)?.focus();
  scrollTo(0, memory.scrollY);
  return true;
}

// For a reload, or a way back from another page. It stores numbers, and none of the page's text.
function storeMemories(tables) {
  const stored = { memories: [...memories].slice(-50), orders: tables.map((table) => table.order) };
  sessionStorage.setItem(`asrscore ${location.pathname}`, JSON.stringify(stored));
}

function loadMemories(tables) {
  if (!history.state) return; // A new visit starts afresh.
  try {
    const stored = JSON.parse(sessionStorage.getItem(`asrscore ${location.pathname}`));
    stored?.memories.forEach(([entry, memory]) => memories.set(entry, memory));
    stored?.orders.forEach((order, n) => order && tables[n]?.sort(...order));
  } catch {
    // A browser may refuse storage. The address is then all that there is to go by.
  }
}
