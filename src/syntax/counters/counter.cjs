if (!("whymarkCounter" in globalThis)) {
  // Counts a program's steps, as `mod.rs` says. What the library does is charged by the items that it touches.
  const MAX_OWN_STEPS = 50_000_000;
  const errors = globalThis.process.stderr;
  // A course may have its students write classes of these names.
  const { Map: Dictionary, Set: Members } = globalThis;
  let [own, total, reported, line, isCounting] = [0, 0, 0, -1, true];

  const charge = (/** @type {number} */ steps) => {
    if (!isCounting || !(steps > 0)) return;
    total += steps;
    if ((total - reported) * 32 <= reported) return;
    const record = `@@whymark-work ${total - reported} ${line}\n`;
    reported = total;
    errors.write(own > MAX_OWN_STEPS ? `${record}@@whymark-work cap\n` : record);
    if (own > MAX_OWN_STEPS) globalThis.process.exit(0);
  };

  /** @typedef {(items: any, given: any[], result: any) => number} Cost */
  const watch = (/** @type {any} */ owner, /** @type {string} */ names, /** @type {Cost} */ cost) => {
    for (const name of names.match(/\w+/g) ?? []) {
      const original = owner[name];
      if (!original) continue;
      owner[name] = function (/** @type {any[]} */ ...given) {
        const result = Reflect.apply(original, this, given);
        charge(cost(this, given, result));
        return result;
      };
    }
  };
  for (const { prototype } of [Array, String]) {
    const { indexOf } = prototype;
    watch(prototype, "includes indexOf", (items, given) => {
      const at = Reflect.apply(indexOf, items, given);
      return (at < 0 ? items.length : at) - (given[1] < 0 ? items.length + given[1] : (given[1] ?? 0));
    });
  }
  watch(Array.prototype, "lastIndexOf", (items, given, at) => (given[1] ?? items.length) - at);
  watch(Array.prototype, "shift unshift join reverse sort", (items) => items.length);
  watch(Array.prototype, "fill", (items, given) => (given.length > 1 ? 0 : items.length));
  watch(Array.prototype, "splice", (items, [at, removed, ...added]) =>
    removed === added.length ? removed : at < 0 ? -at : Math.max(0, items.length - at),
  );
  watch(Array.prototype, "concat flat slice toReversed toSorted with", (_, __, result) => result.length);
  watch(String.prototype, "replace replaceAll split toLowerCase toUpperCase", (text) => text.length);
  watch(Array, "from", (_, __, result) => result.length);
  watch(Object, "entries keys values", (_, __, result) => result.length);
  watch(JSON, "stringify", (_, __, result) => result?.length);

  Reflect.set(globalThis, "whymarkCounter", {
    start() {
      errors.write("@@whymark-work start\n");
      [own, total, reported] = [0, 0, 0];
    },
    stop(/** @type {unknown} */ value) {
      isCounting = false;
      return value;
    },
    step(/** @type {number} */ mark) {
      line = mark;
      own += 1;
      charge(1);
    },
    made(/** @type {number} */ mark, /** @type {unknown} */ value) {
      line = mark;
      if (Array.isArray(value) || typeof value === "string") charge(value.length);
      else if (value instanceof Members || value instanceof Dictionary) charge(value.size);
      return value;
    },
  });
}
