# Whether a model's personas sound different from each other.
title:
  en: Voices
  zh: 语言风格
how:
  en: How often a reply's style alone gives away its persona. Near chance, the personas sound alike. It has no interval, and a persona's subjects leak into its style, so take it as a hint.
  zh: 只凭语言风格就能认出回复出自哪个角色的比例。接近随机水平，说明各角色说起话来都差不多。此项没有置信区间，角色常聊的话题也会影响结果，仅供参考。
attribution:
  en: Matched to its persona
  zh: 认对角色
chance:
  en: By chance
  zh: 随机水平
confused:
  en: Most often confused
  zh: 最易混淆的角色
pair:
  en: "{a} and {b} ({share})"
  zh: "{a} 与 {b}（{share}）"
