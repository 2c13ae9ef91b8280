// Runs in the page before its own scripts. It puts the page's clock and its link to the server under
// the test's control, so that no test depends on how busy the machine is.

export function installControls() {
  const controls = { now: 0, delay: 0, gate: Promise.resolve(), open: () => {} };
  Object.assign(window, { controls });

  // Each reading is later than the one before.
  const read = () => (controls.now += 0.001);
  performance.now = read;
  for (const name of ["keydown", "pointerdown"]) {
    addEventListener(name, (event) => Object.defineProperty(event, "timeStamp", { value: read() }), true);
  }

  const send = window.fetch;
  window.fetch = async (...request) => {
    await controls.gate;
    if (controls.delay) await new Promise((wake) => setTimeout(wake, controls.delay));
    return send(...request);
  };
}
