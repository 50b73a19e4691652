# The frame of the page, and words that every section uses.
comma:
  en: ", "
  zh: 、
range:
  en: "{low} to {high}"
  zh: "{low} 至 {high}"
