// A row's player, which can start at any unit.

function playerOf(row, level) {
  const audio = element("audio", { controls: true, preload: "none", src: row.audio, ariaLabel: `Audio of ${row.id}` });
  const guess = row.outputs.some(({ times }) => times) ? "" : " The texts have no times, so the place is an estimate.";
  const hint = element("p", { className: "note" }, `Click a word to play from there.${guess}`);
  const node = element("div", { className: "player" }, audio, hint);
  audio.onerror = () => node.replaceWith(element("p", { className: "note" }, `Cannot play ${row.audio} from here.`));
  audio.onplay = () => {
    node.classList.add("started");
    document.querySelectorAll("audio").forEach((other) => other === audio || other.pause());
  };

  // As if the utterance were spoken at an even pace.
  function estimate({ reference, prediction }, unit) {
    const { text, starts } = (reference.scored.text ? reference : prediction).scored;
    const [start = 0, end = audio.duration] = row.audio.split("#t=")[1]?.split(",").map(Number) ?? [];
    return start + ((end - start) * starts[unit]) / text.length;
  }

  function play(system, unit) {
    const alignment = alignmentOf(row, system, level);
    const seek = () => (audio.currentTime = alignment.units[unit].time ?? estimate(alignment, unit));
    if (audio.readyState) seek();
    else audio.onloadedmetadata = seek;
    audio.play().catch(() => {}); // A file that does not play is reported above.
  }

  return { node, play };
}
