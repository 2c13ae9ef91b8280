// Loaded on Windows when the input is typed. There a pending read is taken for a wait, and Node
// always has one. So it is made to stop reading while a short timer runs, as before a late prompt.
"use strict";

const MAX_DELAY = 3500;
const { setTimeout: realTimeout } = globalThis;
const pipe = process.stdin._handle;
const { readStart } = pipe;
let running = 0;
let heldSince = 0;
let isEndless = false;

pipe.readStart = () => (running ? 0 : readStart.call(pipe));

function release() {
  // Timers that follow one another without end are the program's background work.
  isEndless ||= Date.now() - heldSince > MAX_DELAY;
  if (--running === 0 && pipe.reading) pipe.readStart();
}

function hold(delay) {
  if (isEndless || delay > MAX_DELAY) return;
  if (running++ === 0) {
    heldSince = Date.now();
    pipe.readStop();
  }
  realTimeout(() => setImmediate(release), delay);
}

for (const [owner, position] of [[globalThis, 1], [require("timers/promises"), 0]]) {
  const apply = (start, self, values) => {
    hold(values[position]);
    return Reflect.apply(start, self, values);
  };
  owner.setTimeout = new Proxy(owner.setTimeout, { apply });
}
