"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
for (const control of all(".control")) control.hidden = false;

// After Back, a browser fills the controls in again and tells nobody.
function follow(controls, show) {
  controls.addEventListener("input", show);
  addEventListener("pageshow", () => setTimeout(show));
  show();
}

// Without accents, so that Vietnamese can be searched from any keyboard.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/đ/g, "d")
  .replace(/["“”]/g, "").replace(/\s*([<>!]?=|[<>])\s*/g, "$1").replace(/[\s_]+/g, " ");

// A word may be part of a longer one, but a comparison counts whole: "debtor=1" is not in "debtor=10".
function holds(text, search) {
  const words = plain(text).split(" ");
  return plain(search).split(" ").every((term) =>
    /.[<>=]+[^<>=]/.test(term) ? words.includes(term) : words.some((word) => word.includes(term)));
}

// A row of an explorer is a body of its own, with what it opens to.
const rowsOf = (block) => all(block.matches(".explorer") ? "tbody" : "tbody > tr", block);
const textOf = (row) => all(".text", row).map((cell) => cell.textContent).join(" ");

for (const block of all(".sortable")) {
  const heads = all("th", block);
  block.classList.toggle("sorts", rowsOf(block).length > 1);
  heads.forEach((head, column) => head.querySelector("button").addEventListener("click", () => {
    const order = { ascending: "descending", descending: "ascending" }[head.ariaSort] ?? head.dataset.first;
    for (const other of heads) other.ariaSort = other === head ? order : null;
    const compare = (a, b) => "key" in a.dataset
      ? a.dataset.key - b.dataset.key
      : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    const sign = order === "ascending" ? 1 : -1;
    const rows = rowsOf(block).sort((a, b) => sign * compare(all("td", a)[column], all("td", b)[column]));
    rows[0]?.parentNode.append(...rows);
  }));
}

for (const search of all(".sortable:not(.explorer) input")) {
  follow(search, () => {
    for (const row of rowsOf(search.closest(".sortable"))) row.hidden = !holds(textOf(row), search.value);
  });
}

function filter(block, form) {
  const { outcome, question, answer, words } = form.elements;
  const groups = all("optgroup", answer);
  groups.forEach((group, at) => { group.hidden = question.value !== "" && question.value !== String(at); });
  if (answer.selectedOptions[0].parentNode.hidden) answer.value = "";
  const ofQuestion = question.value && all("option", groups[question.value]).map((option) => option.value);
  const wanted = answer.value ? [answer.value] : ofQuestion;

  const passing = new Set();
  for (const row of rowsOf(block)) {
    const answers = row.dataset.answers.split(" ");
    const inWords = row.querySelector(".more p")?.textContent;
    const passes = (!outcome.value || outcome.value === row.dataset.outcome)
      && (!wanted || wanted.some((one) => answers.includes(one)))
      && (!words.value || holds(`${textOf(row)} ${inWords}`, words.value));
    row.hidden = !passes;
    if (passes) passing.add(row.dataset.at);
  }
  for (const dot of all("circle", block)) dot.toggleAttribute("hidden", !passing.has(dot.dataset.at));

  const [chosenOutcome, chosenQuestion, chosenAnswer] = [outcome, question, answer]
    .map((menu) => menu.value && menu.selectedOptions[0]);
  const asked = chosenAnswer ? `${chosenAnswer.parentNode.label}: ${chosenAnswer.text}` : chosenQuestion.text;
  const output = form.querySelector("output");
  const said = [output.dataset.tally.replace("#", passing.size), chosenOutcome.text, asked, words.value];
  output.textContent = said.filter(Boolean).join(" · ");
}

for (const block of all(".explorer")) {
  const form = block.querySelector("form");
  if (form) {
    follow(form, () => filter(block, form));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.elements.clear.addEventListener("click", () => {
      form.reset();
      filter(block, form);
    });
  }
  block.addEventListener("click", ({ target }) => {
    if (target.matches("circle")) {
      const details = block.querySelector(`tbody[data-at="${target.dataset.at}"] details`);
      details.open = true;
      details.firstChild.focus();
    } else if (!target.closest("summary, .more") && getSelection().isCollapsed) {
      target.closest("tbody")?.querySelector("details").toggleAttribute("open");
    }
  });
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".members button")) return;
  const names = target.parentNode.querySelector(".names");
  const text = `${names.textContent}\n`;
  if (target.matches(".save")) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
    link.download = `${target.parentNode.firstChild.textContent.replace(/[:;]/g, "")}.txt`;
    link.click();
    return;
  }
  // Where the clipboard is refused, as in some notebooks, the keys are at least selected.
  getSelection().selectAllChildren(names);
  await navigator.clipboard.writeText(text);
  const label = target.dataset.label ??= target.textContent;
  target.textContent = target.dataset.done;
  setTimeout(() => { target.textContent = label; }, 2000);
});

for (const slider of all(".steps input")) {
  follow(slider, () => all("figure", slider.closest(".steps")).forEach((figure, step) => {
    figure.hidden = step !== slider.valueAsNumber;
    if (!figure.hidden) slider.setAttribute("aria-valuetext", figure.querySelector("figcaption").textContent);
  }));
}

for (const menu of all(".choice select")) {
  follow(menu, () => all(".option", menu.closest(".choice")).forEach((option, at) => {
    option.hidden = at !== menu.selectedIndex;
  }));
}

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details.printed:not([open])");
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
