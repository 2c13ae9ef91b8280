Checks: >
  -*,
  bugprone-integer-division,
  bugprone-sizeof-expression,
  bugprone-suspicious-semicolon,
  bugprone-suspicious-string-compare,
  misc-redundant-expression,
  misc-unused-parameters,
  readability-braces-around-statements,
  readability-function-size,
  readability-misleading-indentation,
  readability-redundant-control-flow,
  readability-simplify-boolean-expr
CheckOptions:
  - { key: readability-function-size.LineThreshold, value: 80 }
  - { key: readability-function-size.NestingThreshold, value: 5 }
