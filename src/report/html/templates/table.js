"use strict";
// Sorting and searching are extras: without scripts, the table is whole and in order of id.
const table = document.getElementById("students");
const rows = [...table.tBodies[0].rows];
const headers = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/[‘’ʼ`´]/g, "'").toLowerCase();
// Kept with this page's entry in the history, so that Back finds the table as it was.
const remember = (view) => history.replaceState({ ...history.state, ...view }, "");

function sortBy(header, descending) {
  const isNumeric = "numeric" in header.dataset;
  const key = (row) => {
    const text = row.cells[header.cellIndex].textContent.trim();
    if (!isNumeric) return text;
    const number = Number(text.replace("−", "-"));
    return Number.isNaN(number) ? -Number.MAX_VALUE : number;
  };
  const compare = isNumeric ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [key(row), row]);
  keyed.sort(([a], [b]) => (descending ? compare(b, a) : compare(a, b)));
  table.tBodies[0].replaceChildren(...keyed.map(([, row]) => row));
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

for (const header of headers) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => {
    const descending = header.getAttribute("aria-sort") === "ascending";
    sortBy(header, descending);
    remember({ column: header.cellIndex, descending });
  });
  header.append(button);
}

const search = document.getElementById("search");
const texts = rows.map((row) => plain(`${row.textContent} ${row.dataset.search}`));
const names = rows.map((row) => plain(row.cells[0].textContent));

function showMatches() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  // A full name finds that student, and not those whose notes happen to have its words.
  const isNamed = (name) => words.length > 1 && words.every((word) => name.split(/[\s,]+/).includes(word));
  const hasName = names.some(isNamed);
  rows.forEach((row, index) => {
    row.hidden = !(hasName ? isNamed(names[index]) : words.every((word) => texts[index].includes(word)));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = words.length ? `${shown} of ${rows.length}` : "";
}

search.hidden = false;
search.addEventListener("input", () => {
  showMatches();
  remember({ search: search.value });
});

const earlier = history.state ?? {};
if (headers[earlier.column]) sortBy(headers[earlier.column], earlier.descending);
search.value = earlier.search ?? "";
showMatches();

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  document.querySelectorAll("details.more").forEach((details) => (details.open = true));
});
