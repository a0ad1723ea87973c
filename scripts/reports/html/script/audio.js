// A row's player, which can start at any unit.

// How many seconds before a word it starts. An estimate takes an even pace, and people pause.
const LEAD = { timed: 0.3, estimated: 3 };

function playerOf(row, level) {
  const audio = element("audio", { controls: true, preload: "none", src: row.audio, ariaLabel: `Audio of ${row.id}` });
  const guess = row.outputs.every(({ hasWordTimes }) => hasWordTimes) ? "" : " Where its time is an estimate, the audio starts early.";
  const hint = element("p", { className: "note" }, `Click a word to hear it, or choose it with the arrow keys and Enter.${guess}`);
  const node = element("div", { className: "player" }, audio, hint);
  audio.onerror = () => node.replaceWith(element("p", { className: "note" }, `Cannot play ${row.audio} from here.`));
  audio.onplay = () => {
    node.classList.add("started");
    document.querySelectorAll("audio").forEach((other) => other === audio || other.pause());
  };

  function play(system, unit, lead = LEAD[row.outputs[system].hasWordTimes ? "timed" : "estimated"]) {
    const { units, reference, prediction } = alignmentOf(row, system, level);
    function seek() {
      const [start = 0, end = audio.duration] = row.audio.split("#t=")[1]?.split(",").map(Number) ?? [];
      const { text, starts } = (reference.scored.text ? reference : prediction).scored;
      const { time } = units[unit];
      const estimate = ((end - start) * starts[unit]) / text.length;
      audio.currentTime = time === undefined ? start + Math.max(estimate - lead, 0) : Math.max(time - lead, 0);
    }
    if (audio.readyState) seek();
    else audio.onloadedmetadata = seek;
    audio.play().catch(() => {}); // A file that does not play is reported above.
  }

  // A line is one stop for the Tab key, at its first error. Arrows move along it.
  function makePlayable(line, system) {
    const words = () => [...line.querySelectorAll("[data-unit]")];
    let stop = line.querySelector(".edit:not(.H)") ?? words()[0];
    if (!stop) return;
    stop.tabIndex = 0;
    line.classList.add("playable");
    line.addEventListener("focusin", ({ target }) => {
      if (!target.matches("[data-unit]")) return;
      stop.tabIndex = -1;
      stop = Object.assign(target, { tabIndex: 0 });
    });
    line.onclick = ({ target }) => {
      const word = target.closest("[data-unit]");
      if (word && getSelection().isCollapsed) play(system, Number(word.dataset.unit));
    };
    line.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, Enter: 0 }[event.key];
      if (event.target !== stop || step === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      if (step) words()[words().indexOf(stop) + (line.dir === "rtl" ? -step : step)]?.focus();
      else play(system, Number(stop.dataset.unit));
    };
  }

  return { node, play, makePlayable };
}
