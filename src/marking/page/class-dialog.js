// The class as a whole: how far the marking is, what is left to decide, and what to upload.

/** @import {Decision, Summary} from "./types.js" */
import { button, element } from "./dom.js";
import { FILTERS, showOnly } from "./filters.js";
import { WHOLE_CLASS } from "./marks.js";
import { closeDialog, openDialog } from "./notices.js";
import { act, asRefusal, inTurn, post } from "./server.js";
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
  return inTurn(async () => {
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
  const asked = questions.filter(([, items]) => items.length > 0);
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
      : asked.flatMap(([heading, items]) => questionList(heading, items, decisions))),
  ];
}

/**
 * @param {string} heading
 * @param {string[]} items
 * @param {Decision[]} decisions
 */
function questionList(heading, items, decisions) {
  const item = (/** @type {string} */ words) => {
    const note = `${heading}: ${words}`;
    const at = decisions.findIndex((decision) => decision.note === note);
    /** @type {Decision} */
    const decision = decisions[at] ?? { kind: "decision", note, reason: "" };
    const toggle = async () => {
      const edit = { student: WHOLE_CLASS, before: at < 0 ? [] : [decision], after: at < 0 ? decision : null };
      if (!(await act(at < 0 ? "settling a question" : "reopening a question", () => [edit]))) return closeDialog();
      if (at < 0) decisions.push(decision);
      else decisions.splice(at, 1);
      render();
    };
    return element(
      "div",
      { class: `choice${at < 0 ? "" : " settled"}` },
      element("span", {}, words),
      button(note, at < 0 ? "Settle" : "Reopen", toggle),
    );
  };
  const shown = expanded.has(heading) ? items : items.slice(0, MAX_LISTED);
  const expand = () => {
    expanded.add(heading);
    render();
  };
  const more =
    shown.length < items.length && button(heading, `${items.length - shown.length} more`, expand, { class: "plain" });
  return [element("h3", {}, heading), ...shown.map(item), more];
}
