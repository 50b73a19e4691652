// Words the messages of the catalogues, as base/notices.py does.
const MESSAGES = JSON.parse(document.getElementById("messages").textContent);

function t(code, values = {}) {
  return MESSAGES[code].replace(/\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}/g, (_, name, one, many) => {
    const value = values[name];
    if (one !== undefined) return value === 1 ? one : many;
    if (Array.isArray(value)) return value.join(MESSAGES["common.comma"]);
    return Number.isInteger(value) ? value.toLocaleString("en") : value;
  });
}

// One of the fixed words that such a column holds. Any other value is the user's own.
function word(column, value) {
  return MESSAGES[`words.${column}_${value}`.replaceAll(" ", "_")] ?? value;
}

// A user's rule goes by its id.
function kindName(kind) {
  return MESSAGES[`lapses.kind_${kind}`] ?? kind;
}
