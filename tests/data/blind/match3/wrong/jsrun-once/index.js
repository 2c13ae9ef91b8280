const t = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const b = [];
for (let r = 0; r < 8; r++) b.push(t.slice(2 + 8 * r, 10 + 8 * r));
const pool = t.slice(67);
let used = 0, total = 0, etape = 0;
const show = () => console.log(b.map(r => r.map(v => v || "-").join(" ")).join("\n") + "\n");
const value = n => n > 10 ? 150 + (n - 10) * 50 : [10, 15, 20, 30, 40, 70, 100, 150][n - 3];
function fill() {
  for (let c = 0; c < 8; c++) for (let r = 7; r >= 0; r--) if (!b[r][c]) b[r][c] = pool[used++ % pool.length];
}
function groups() {
  let all = [];
  for (let r = 0; r < 8; r++) for (let c = 0; c < 8; c++) for (const [y, x] of [[0, 1], [1, 0]]) {
    if (b[r - y]?.[c - x] === b[r][c]) continue;
    let run = [];
    for (let k = 0; b[r + k * y]?.[c + k * x] === b[r][c]; k++) run.push((r + k * y) * 8 + c + k * x);
    if (run.length < 3) continue;
    const hit = all.filter(g => g.some(p => run.includes(p)));
    all = all.filter(g => !hit.includes(g));
    all.push([...new Set(run.concat(...hit))]);
  }
  return all;
}
fill();
if (groups().length > 0) {
  const gs = groups();
  console.log(`Étape ${++etape}`);
  console.error(gs);
  show();
  let pts = 0;
  for (const g of gs) {
    pts += value(g.length);
    for (const p of g) b[p >> 3][p % 8] = "*";
  }
  show();
  for (let c = 0; c < 8; c++) {
    const col = b.map(r => r[c]).filter(v => v !== "*");
    for (let r = 7; r >= 0; r--) b[r][c] = col.pop() || 0;
  }
  show();
  console.log(`+${pts} pts`);
  total += pts;
  fill();
}
console.log("Plateau final");
show();
console.log(`Score total : ${total}`);
