// Without no-unused-vars, since a function may be there only for the grader to call.
module.exports = [
  {
    rules: {
      camelcase: "error",
      curly: "error",
      eqeqeq: "error",
      "max-depth": ["error", 5],
      "no-cond-assign": "error",
      "no-empty": "error",
      "no-fallthrough": "error",
      "no-redeclare": "error",
      "no-unreachable": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
