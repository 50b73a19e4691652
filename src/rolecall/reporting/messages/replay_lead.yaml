# A replay's card on the first screen.
unranked:
  en: no judge, and no ranking
  zh: 无评审，不排名
title:
  en: Does a persona keep steering decisions?
  zh: 角色能否持续左右决策？
how:
  en: Each persona is counted once for each symbol and injection.
  zh: 每个角色在每个标的、每种注入方式下各计一次。
each:
  en: See each one, with the reason.
  zh: 逐个查看结果和理由。
earlier:
  en: This run was made by an earlier version, which did not measure persistence. Run its config and snapshot again to add it, which pays for nothing that is stored.
  zh: 本次运行出自旧版本，当时还不测持续性。用同一配置和快照重新运行即可补上，已保存的回复不会重复计费。
stability:
  en: "Stability: do a persona's seeds agree?"
  zh: 稳定性：换随机种子后，同一角色的决策是否一致？
separable:
  en: Separable
  zh: 可区分
note:
  en: "Repeatable does not mean faithful: seeds can agree on dropping a persona. Collapsed: one action on 90% of days or more. Noisy: its seeds disagree. Separable counts the symbols and injections in which personas differ by more than chance, as collapsed ones can too."
  zh: 可复现不等于忠于角色：各个种子也可能一致地抛开角色。坍缩：90% 以上的交易日都是同一种操作。不稳定：各种子的决策不一致。可区分：角色间差异超出随机波动的标的与注入方式组合数，坍缩的角色也可能算在其中。
