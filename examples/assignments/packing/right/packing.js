const [capacity, ...parcels] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const chosen = (set) => parcels.filter((_, index) => (set >> index) & 1);

// best[set] is a smallest packing of the parcels whose bits are set.
const best = [[]];
for (let set = 1; set < 1 << parcels.length; set++) {
  for (let box = set; box > 0; box = (box - 1) & set) {
    const rest = best[set ^ box];
    const isBetter = !best[set] || rest.length + 1 < best[set].length;
    if (isBetter && chosen(box).reduce((a, b) => a + b) <= capacity) best[set] = [...rest, box];
  }
}
for (const box of best[best.length - 1]) console.log(chosen(box).join(" "));
