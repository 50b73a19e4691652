# Words and sentences that the tables hold in English. Each is found by its English text.
ok:
  en: ok
  zh: 正常
