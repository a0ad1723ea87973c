// Elements and wording. Users' text only ever enters the page as text nodes.

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}

const isolated = (text) => element("bdi", {}, text);
const button = (className, onclick, ...children) => element("button", { type: "button", className, onclick }, ...children);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const grouped = (count) => count.toLocaleString("en");
const plural = (count, noun, many = `${noun}s`) => `${grouped(count)} ${count === 1 ? noun : many}`;
const percent = (errors, length) => `${((100 * errors) / Math.max(length, 1)).toFixed(1)}%`;
const naturally = new Intl.Collator("en", { numeric: true });

const speakerName = (name) => (/^\d+$/.test(name) ? `Speaker ${name}` : name);

function clock(time) {
  const seconds = Math.max(Math.floor(time), 0);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

// By most of its letters: an Arabic sentence may well begin with an English name.
function directionOf(text) {
  const sample = text.slice(0, 1000);
  const count = (pattern) => sample.match(pattern)?.length ?? 0;
  return 2 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu) ? "rtl" : "ltr";
}
