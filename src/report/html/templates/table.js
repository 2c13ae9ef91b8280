"use strict";
// Sorting and searching are extras: without scripts, the table is whole and in order of id.
const table = document.getElementById("students");
const rows = [...table.tBodies[0].rows];
const headers = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function sortBy(header) {
  const descending = header.getAttribute("aria-sort") === "ascending";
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
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}

const search = document.getElementById("search");
const texts = rows.map((row) => plain(row.textContent));
search.hidden = false;
search.addEventListener("input", () => {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  rows.forEach((row, index) => {
    row.hidden = !words.every((word) => texts[index].includes(word));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = words.length ? `${shown} of ${rows.length}` : "";
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  document.querySelectorAll("details.more").forEach((details) => (details.open = true));
});
