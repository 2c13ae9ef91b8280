const fs = require("fs");

const cave = fs.readFileSync(process.argv[2], "utf8").trim().split("\n").slice(1).map((row) => [...row]);
const paint = (cell) => (cell === "R" ? "\x1b[90mR\x1b[0m" : cell);
const show = () => console.log(cave.map((row) => row.map(paint).join("")).join("\n") + "\n");

show();
const startRow = cave.findIndex((row) => row.includes("S"));
const queue = [[startRow, cave[startRow].indexOf("S"), []]];
let path = [];
for (const [row, column, way] of queue) {
  for (const [letter, down, right] of [["n", -1, 0], ["s", 1, 0], ["e", 0, 1], ["w", 0, -1]]) {
    const cell = cave[row + down]?.[column + right];
    if (cell === "M" && path.length === 0) path = [...way, letter];
    if (cell === ".") {
      cave[row + down][column + right] = "R";
      queue.push([row + down, column + right, [...way, letter]]);
    }
  }
}
show();
console.log(path.length ? `Path: ${path.join(" -> ")}` : "Path: none");
console.log("Done! See you.");
