const rows = require("fs").readFileSync(0, "utf8").trim().split("\n").slice(1);
let found = "";

function explore(row, column, path) {
  const cell = (rows[row] || "")[column];
  if (cell === undefined || cell === "R") return;
  if (cell === "M") found = path;
  explore(row - 1, column, path + "n");
  explore(row + 1, column, path + "s");
  explore(row, column + 1, path + "e");
  explore(row, column - 1, path + "w");
}

console.log(rows.join("\n"));
const start = rows.findIndex((row) => row.includes("S"));
explore(start, rows[start].indexOf("S"), "");
console.log(rows.join("\n"));
console.log("Path: " + found);
