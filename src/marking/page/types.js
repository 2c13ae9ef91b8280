// What the server sends, for the type checker. The Rust types of the same names describe the fields.

/**
 * @typedef {{file: string, first: number, last: number}} LineRange
 * @typedef {{file: string, line: number, cell?: {number: number, line: number}}} Location
 * @typedef {{points: number, reason: string}} Adjustment
 *
 * @typedef {{kind: "wording", id: string, text: string, points: number | null, criterion: string | null, reusable: boolean}} Wording
 * @typedef {{kind: "comment", wording: string, lines: LineRange | null, code?: string | null}} CommentMark
 * @typedef {{kind: "criterion", name: string, points: number | null, reason: string}} CriterionMark
 * @typedef {{kind: "score", points: number, reason: string}} ScoreMark
 * @typedef {{code?: string, about?: string, note: string}} Question
 * @typedef {Question & {kind: "decision", reason: string}} Decision
 * @typedef {{kind: "dismissal", finding: string}} Dismissal
 * @typedef {{question: Question, key: string, reason: string | null, keys: string[]}} Asked
 * @typedef {(Wording | CommentMark | CriterionMark | ScoreMark | Decision | Dismissal | {kind: "done"}) & {submission?: string}} Mark
 * @typedef {{marker: string, time: string, mark: Mark | null}} Version
 * @typedef {{student: string, before: (Mark | null)[], after: Mark | null, only_checks?: boolean}} Edit
 */

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string | null} name
 * @property {string[]} aliases
 * @property {string} submission
 * @property {number | null} score
 * @property {boolean} is_marked
 * @property {boolean} needs_review
 * @property {boolean} is_outdated
 * @property {boolean} has_conflict
 * @property {boolean} is_late
 * @property {boolean} has_failures
 * @property {string[]} criteria
 * @property {string[]} failures
 * @property {Record<string, Location | null>} causes
 * @property {string[]} wordings
 * @property {{score: number, location: Location | null, overrides: [Mark, (Mark | null)[]][]} | null} repair
 */

/**
 * @typedef {object} ClassFacts
 * @property {string} assignment
 * @property {number} max_score
 * @property {{name: string, max_score: number, manual: boolean}[]} criteria
 * @property {Record<string, string>} causes
 * @property {string} grading_command
 */

/**
 * @typedef {{diff: string, score: number}} Fix
 * @typedef {{path: string, label: string, lines: string[] | null, is_cut: boolean, cells: CellRow[]}} File
 * @typedef {{cell: number, line: number, kind: string}} CellRow
 * @typedef {Location & {message: string}} FlaggedLine
 * @typedef {{files: File[], flagged: FlaggedLine[], findings: [string, FlaggedLine][], fixes: [Location, Fix][], results: string, report: string}} Work
 * @typedef {{text: string, points?: number, criterion?: string, lines?: LineRange, earlier_code?: string}} Comment
 */

/**
 * @typedef {object} Criterion
 * @property {string} name
 * @property {number} score
 * @property {number} max_score
 * @property {boolean} manual
 * @property {boolean} extra_credit
 * @property {number} automatic
 * @property {Adjustment | null} from_file
 * @property {string} remark
 */

/**
 * @typedef {object} Marking
 * @property {string} id
 * @property {string} submission
 * @property {string[]} teammates
 * @property {number | null} score
 * @property {number} max_score
 * @property {Criterion[]} criteria
 * @property {Adjustment[]} adjustments
 * @property {Asked[]} questions
 * @property {string[]} notes
 * @property {[string, string][]} causes
 * @property {Record<string, Version[]>} marks
 * @property {[string, Comment][]} comments
 * @property {boolean} needs_grading
 */

/**
 * @typedef {object} Answer
 * @property {object} revision
 * @property {Row[]} rows
 * @property {Edit[]} saved
 * @property {string[]} problems
 * @property {Record<string, Version[]>} wordings
 * @property {(string | null)[]} number_keys
 * @property {ClassFacts | null} class
 * @property {Marking | null} marking
 * @property {Work | null} work
 * @property {string | null} missing
 */

/**
 * @typedef {{key: string, message: string, settled_by: string | null}} QuestionItem
 * @typedef {{heading: string, items: QuestionItem[]}} QuestionList
 */

/**
 * @typedef {object} Summary
 * @property {QuestionList[]} questions
 * @property {Decision[]} decisions
 * @property {{file: string | null, advice: string}[]} uploads
 * @property {boolean} has_feedback
 */

export {};
