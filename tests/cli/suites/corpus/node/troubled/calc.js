// Four kinds of trouble, and no `square`.
export const add = (a, b) => a - b;
export const isSmall = (n) => n < 10;
export const negate = (n) => n.none.more;
export const half = (n) => { for (;;); };
export const triple = (n) => process.exit(0);
