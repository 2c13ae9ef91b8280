// The class as a whole: how far the marking is, what is left to decide, and what to upload.

/** @import {Decision, QuestionItem, QuestionList, Summary} from "./types.js" */
import { button, element } from "./dom.js";
import { FILTERS, showOnly } from "./filters.js";
import { WHOLE_CLASS } from "./marks.js";
import { closeDialog, openDialog } from "./notices.js";
import { act, asRefusal, inBackground, post } from "./server.js";
import { render, state } from "./state.js";

const MAX_LISTED = 8;

/** @type {Summary | string} A message while there is none. */
let summary = "";
/** @type {Set<string>} The headings whose whole list is shown. */
const expanded = new Set();

export function showClass() {
  summary = "Writing the reports and tables…";
  openDialog("The class", () => [
    progress(),
    ...(typeof summary === "string" ? [element("p", {}, summary)] : details(summary)),
  ]);
  return inBackground(async () => {
    summary = await post("summary", null).then(
      (answer) => /** @type {Summary} */ (answer),
      (error) => `Marks are saved, but the reports and tables do not show them yet: ${asRefusal(error).message}`,
    );
    render();
  });
}

function progress() {
  const rows = [...state.rows.values()];
  const figure = (/** @type {string} */ id) => {
    const [label, passes] = FILTERS[id] ?? [];
    const list = () => {
      closeDialog();
      showOnly(id);
    };
    return passes && button(`figure ${id}`, [element("strong", {}, rows.filter(passes).length), label], list);
  };
  return element("div", { class: "figures" }, ["marked", "unmarked", "review"].map(figure));
}

/** @param {Summary} summary */
function details({ uploads, has_feedback, questions, decisions }) {
  const link = (/** @type {string} */ file) =>
    element(
      "a",
      {
        href: `results/${encodeURIComponent(file)}`,
        target: "_blank",
        download: !file.endsWith(".html") && file,
        "data-key": file,
      },
      file,
    );
  const upload = (/** @type {Summary["uploads"][0]} */ { file, advice }) =>
    element("li", {}, file && [link(file), ": "], advice);
  const command = element("code", {}, `${state.class.grading_command} --feedback`);
  const asked = questions.filter(({ items }) => items.length > 0);
  return [
    element("h3", {}, "To upload"),
    element(
      "ol",
      {},
      uploads.map(upload),
      !has_feedback && element("li", {}, "To pack the reports for your platform, run ", command),
    ),
    element(
      "p",
      {},
      "For staff: ",
      link("grades.csv"),
      " and ",
      link("index.html"),
      ". All are in the results folder, and up to date.",
    ),
    ...(state.hidesNames && asked.length
      ? [element("p", { class: "note" }, "Show names to see the questions about the class.")]
      : asked.flatMap((list) => questionList(list, decisions))),
  ];
}

/**
 * @param {QuestionItem} question
 * @param {Decision[]} decisions
 */
async function toggleSettled(question, decisions) {
  const stored = decisions.find(({ note }) => note === question.settled_by);
  /** @type {Decision | null} */
  const after = stored ? null : { kind: "decision", note: question.key, reason: "" };
  const edit = { student: WHOLE_CLASS, before: stored ? [stored] : [], after };
  if (!(await act(stored ? "reopening a question" : "settling a question", () => [edit]))) return closeDialog();
  if (after) decisions.unshift(after);
  question.settled_by = after?.note ?? null;
  render();
}

/**
 * @param {QuestionList} list
 * @param {Decision[]} decisions
 */
function questionList({ heading, items }, decisions) {
  const item = (/** @type {QuestionItem} */ question) =>
    element(
      "div",
      { class: question.settled_by ? "choice settled" : "choice" },
      element("span", {}, question.message),
      button(question.key, question.settled_by ? "Reopen" : "Settle", () => toggleSettled(question, decisions)),
    );
  const shown = expanded.has(heading) ? items : items.slice(0, MAX_LISTED);
  const expand = () => {
    expanded.add(heading);
    render();
  };
  const more =
    shown.length < items.length && button(heading, `${items.length - shown.length} more`, expand, { class: "plain" });
  return [element("h3", {}, heading), ...shown.map(item), more];
}
