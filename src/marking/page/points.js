// The open student's score, criterion by criterion.

/** @import {Adjustment, Criterion} from "./types.js" */
import { button, byId, element, fill, signed } from "./dom.js";
import { criterionKey, fromComments } from "./marks.js";
import { masked, maskedMessage } from "./masks.js";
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
    element("div", { class: "adjustment" }, element("span", {}, masked(reason)), element("b", {}, signed(points)));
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
    marking.notes.map((note) => element("p", { class: "note" }, maskedMessage(note))),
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
  const change = fromComments(criterion);
  const hasForm = criterion.manual || isOpen(key);
  const remarks = [
    criterion.manual ? criterion.extra_credit && "extra credit" : criterion.remark,
    !criterion.manual && (hasForm || criterion.from_file) && `the cases give ${criterion.automatic}`,
    criterion.from_file && `${criterion.from_file.points} in the adjustments file`,
    change !== 0 && `includes ${signed(change)} from comments`,
  ];
  const remark = element("small", { class: "remark" }, remarks.filter(Boolean).join(" · "));
  const hasLost = criterion.score < criterion.max_score && !criterion.extra_credit;
  if (hasForm) return pointsForm({ key, title: criterion.name, maximum: criterion.max_score, criterion, remark });
  const content = [
    element("span", { class: "title" }, criterion.name),
    element(
      "span",
      { class: "number" },
      element("b", { class: hasLost && "minus" }, criterion.score),
      ` / ${criterion.max_score}`,
    ),
    remark,
  ];
  return element(
    "div",
    { class: "criterion" },
    button(`${key} open`, content, () => openForm(key), { title: `Override ${criterion.name}` }),
  );
}
