const fs = require("fs");
const lines = fs.readFileSync(process.argv[2], "utf8").trim().split(/\s+/);
const cave = lines.slice(2).map(l => l.split(""));
const dirs = { n: [-1, 0], s: [1, 0], e: [0, 1], w: [0, -1] };
function draw() {
  for (const row of cave) console.log(row.map(ch => ch == "+" ? "\x1b[32m+\x1b[0m" : ch).join(""));
}
console.log("Welcome to Cave Explorer!");
draw();
let r = cave.findIndex(row => row.includes("S"));
let c = cave[r].indexOf("S");
let path = [], found = false, moved = true;
while (moved && !found) {
  moved = false;
  for (const d in dirs) {
    const nr = r + dirs[d][0], nc = c + dirs[d][1];
    if (cave[nr] === undefined) continue;
    if (cave[nr][nc] == "M") { path.push(d); found = true; break; }
    if (cave[nr][nc] == ".") { path.push(d); cave[nr][nc] = "+"; r = nr; c = nc; moved = true; break; }
  }
}
console.log("After exploring:");
draw();
console.log(found ? `The path is "${path.join("")}".` : "Sorry, we found no way.");
console.log("Thanks for playing, see you!");
