// The open student's score, criterion by criterion.

/** @import {Adjustment, Criterion} from "./types.js" */
import { button, byId, element, fill, signed } from "./dom.js";
import { criterionKey } from "./marks.js";
import { masked } from "./names.js";
import { focusPoints, isOpen, manualFields, openForm, pointsForm } from "./points-form.js";
import { state } from "./state.js";

const SCORE = "score";

export function renderPoints() {
  const { marking } = state;
  if (!marking) return fill(byId("points"));
  const total = marking.score === null ? "Ungraded" : [element("strong", {}, marking.score), ` / ${marking.max_score}`];
  const report =
    !state.hidesNames && state.work && `results/${state.work.report.split("/").map(encodeURIComponent).join("/")}`;
  const adjustment = (/** @type {Adjustment} */ { points, reason }) =>
    element("div", { class: "adjustment" }, element("span", {}, reason), element("b", {}, signed(points)));
  fill(
    byId("points"),
    element(
      "div",
      { class: "total" },
      element("p", { id: "score" }, total),
      report && element("a", { href: report, target: "_blank", "data-key": "report" }, "Student's report"),
      button("set score", "Set score", () => openForm(SCORE), {
        class: "plain",
        title: "Set the final score, whatever else counts",
      }),
    ),
    isOpen(SCORE) && pointsForm({ key: SCORE, title: "Final score", maximum: marking.max_score }),
    marking.score !== null && marking.criteria.map(criterionRow),
    marking.adjustments.map(adjustment),
    marking.notes.map((note) => element("p", { class: "note" }, masked(note))),
  );
}

/** Goes to the first manual criterion without points, or else to the first criterion. */
export function goToPoints() {
  const fields = manualFields();
  if (fields.length) focusPoints(fields.find((field) => !field.value) ?? fields[0]);
  else
    byId("points")
      .querySelector(/** @type {"button"} */ (".criterion button, .total button"))
      ?.focus();
}

/** @param {Criterion} criterion */
function criterionRow(criterion) {
  const key = criterionKey(criterion);
  const own = state.marking?.comments.filter(([, comment]) => comment.criterion === criterion.name) ?? [];
  const fromComments = own.reduce((sum, [, { points }]) => sum + (points ?? 0), 0);
  const hasForm = criterion.manual || isOpen(key);
  const remarks = [
    !criterion.manual && criterion.remark,
    !criterion.manual && (hasForm || criterion.from_file) && `the cases give ${criterion.automatic}`,
    criterion.from_file && `${criterion.from_file.points} in the adjustments file`,
    own.length > 0 && `${signed(fromComments)} from comments`,
  ];
  const remark = element("small", { class: "remark" }, remarks.filter(Boolean).join(" · "));
  const sum = own.length > 0 && element("b", {}, ` ${signed(fromComments)} = ${criterion.score}`);
  if (hasForm) return pointsForm({ key, title: criterion.name, maximum: criterion.max_score, criterion, remark, sum });
  const content = [
    element("span", { class: "title" }, criterion.name),
    element(
      "span",
      { class: "number" },
      element("b", { class: criterion.score < criterion.max_score && "minus" }, criterion.score),
      ` / ${criterion.max_score}`,
    ),
    remark,
  ];
  return element(
    "div",
    { class: "criterion" },
    button(`${key} open`, content, () => openForm(key, criterion.from_file), { title: `Override ${criterion.name}` }),
  );
}
