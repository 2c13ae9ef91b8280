class Cave {
  constructor(text) {
    const w = text.trim().split(/\s+/);
    this.h = +w[0];
    this.w = +w[1];
    this.g = w.slice(2).map(s => [...s]);
  }
  print() { console.log(this.g.map(r => r.join(" ")).join("\n") + "\n"); }
  find(r, c, path) {
    if (r < 0 || r >= this.h || c < 0 || c >= this.w) return null;
    if (path.length > 50) return null;
    const ch = this.g[r][c];
    if (ch === "M") return path;
    if (ch === "R" || ch === "v") return null;
    this.g[r][c] = "v";
    return this.find(r - 1, c, path + "n") || this.find(r, c + 1, path + "e") ||
      this.find(r + 1, c, path + "s") || this.find(r, c - 1, path + "w");
  }
}
const cave = new Cave(require("fs").readFileSync(0, "utf8"));
cave.print();
const r = cave.g.findIndex(x => x.includes("S"));
const result = cave.find(r, cave.g[r].indexOf("S"), "");
cave.print();
console.log("Chemin : " + (result || ""));
