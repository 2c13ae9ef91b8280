exports.top = (items) => items.at(-1);
