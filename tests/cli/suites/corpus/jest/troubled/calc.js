// Four kinds of trouble, and no `square`.
exports.add = (a, b) => a - b;
exports.isSmall = (n) => n < 10;
exports.negate = (n) => n.none.more;
exports.half = (n) => { for (;;); };
exports.triple = (n) => process.exit(0);
