"use strict";

for (const control of document.querySelectorAll(".control")) control.hidden = false;

// Without accents, so that Vietnamese can be searched from any keyboard.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/đ/g, "d");

for (const block of document.querySelectorAll(".sortable")) {
  const body = block.querySelector("tbody");
  const heads = [...block.querySelectorAll("th")];
  heads.forEach((head, column) => head.querySelector("button").addEventListener("click", () => {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heads) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = (a, b) => "key" in a.dataset
      ? a.dataset.key - b.dataset.key
      : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  }));
  block.querySelector("input")?.addEventListener("input", (event) => {
    const words = plain(event.target.value).split(/\s+/);
    for (const row of body.rows) {
      const text = plain([...row.querySelectorAll(".text")].map((cell) => cell.textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
}

for (const steps of document.querySelectorAll(".steps")) {
  const slider = steps.querySelector("input");
  slider?.addEventListener("input", () => steps.querySelectorAll("figure").forEach((figure, step) => {
    figure.hidden = step !== slider.valueAsNumber;
    if (!figure.hidden) slider.setAttribute("aria-valuetext", figure.querySelector("figcaption").textContent);
  }));
}

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
