const what = require("fs").readFileSync("/dev/stdin", "utf8").trim();

function descend(depth) {
  return descend(depth + 1) + 1; /* overflow */
}

if (what === "overflow") descend(0);
if (what === "null") [][5].length; /* null */
if (what === "later") setTimeout(() => Promise.reject(new Error("too late")), 1); /* later */
if (what === "memory") Array.from({ length: 1000 }, () => Buffer.alloc(1 << 20, 1));
console.log("ok");
