export const add = (a, b) => a + b;
export const half = (n) => n / 2;
export const triple = (n) => n * 3;
export const negate = (n) => 0 - n;
export const square = (n) => n * n;
export const isSmall = (n) => n < 10;
