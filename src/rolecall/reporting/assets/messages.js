// The page's own words, as catalogue.py gives them to the templates.
const MESSAGES = JSON.parse(document.getElementById("messages").textContent);

function t(key, values = {}) {
  return MESSAGES.own[key].replace(/\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}/g, (_, name, one, many) => {
    const shown = Number.isInteger(values[name]) ? values[name].toLocaleString("en") : values[name];
    if (one === undefined) return shown;
    return shown === "1" ? one : many;
  });
}
t.stored = (text) => (Object.hasOwn(MESSAGES.stored, text) ? MESSAGES.stored[text] : text);
t.listed = (names) => names.join(t("page.comma"));
t.joined = (sentences) => sentences.filter(Boolean).join(t("page.space"));
