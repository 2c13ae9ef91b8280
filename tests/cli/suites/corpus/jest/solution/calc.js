exports.add = (a, b) => a + b;
exports.half = (n) => n / 2;
exports.triple = (n) => n * 3;
exports.negate = (n) => 0 - n;
exports.square = (n) => n * n;
exports.isSmall = (n) => n < 10;
