const data = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const [alto, ancho] = data.splice(0, 2);
const tablero = Array.from({ length: alto }, () => data.splice(0, ancho));
const colores = data.slice(1);
const TABLA = [10, 15, 20, 30, 40, 70, 100, 150];
let usados = 0;

function mostrar(titulo, marcas = []) {
  console.log(titulo);
  const celda = (v, f, c) => (marcas.includes(f * ancho + c) ? "*" : v ? `\x1b[3${v}m${v}\x1b[0m` : " ");
  tablero.forEach((fila, f) => console.log(fila.map((v, c) => celda(v, f, c)).join(" ")));
  console.log();
}

function rellenar() {
  for (let c = 0; c < ancho; c++)
    for (let f = alto - 1; f >= 0; f--)
      if (!tablero[f][c]) tablero[f][c] = colores[usados++ % colores.length];
}

function buscar() {
  let grupos = [];
  for (const [df, dc] of [[0, 1], [1, 0]])
    for (let f = 0; f < alto; f++)
      for (let c = 0; c < ancho; c++) {
        const igual = (n) => tablero[f + n * df]?.[c + n * dc] === tablero[f][c];
        if (igual(-1)) continue;
        const linea = [];
        for (let n = 0; igual(n); n++) linea.push((f + n * df) * ancho + c + n * dc);
        if (linea.length < 3) continue;
        const cruzados = grupos.filter((g) => g.some((i) => linea.includes(i)));
        grupos = grupos.filter((g) => !cruzados.includes(g));
        grupos.push([...new Set([...linea, ...cruzados.flat()])]);
      }
  return grupos.slice(0, 1);
}

function caer() {
  for (let c = 0; c < ancho; c++) {
    const quedan = tablero.map((fila) => fila[c]).filter(Boolean);
    for (let f = alto - 1; f >= 0; f--) tablero[f][c] = quedan.pop() ?? 0;
  }
}

const valor = (n) => TABLA[n - 3] ?? 150 + 50 * (n - 10);

let total = 0;
rellenar();
for (let paso = 1, grupos; (grupos = buscar()).length; paso++) {
  const marcas = grupos.flat();
  mostrar(`=== Paso ${paso} ===`);
  mostrar("Eliminadas:", marcas);
  for (const i of marcas) tablero[Math.floor(i / ancho)][i % ancho] = 0;
  caer();
  mostrar("Tras la caída:");
  const puntos = grupos.reduce((suma, g) => suma + valor(g.length), 0);
  console.log(`Paso ${paso}: ${marcas.length} fichas, ${puntos} puntos`);
  total += puntos;
  rellenar();
}
mostrar("Tablero final");
console.log(total ? `Puntuación: ${total}` : "Sin combinaciones");
