# The charts' axes and labels.
snapshot:
  en: Snapshot
  zh: 快照
round:
  en: Round
  zh: 轮次
score:
  en: Score out of {top}
  zh: 得分（满分 {top}）
distance:
  en: Rounds since the mention
  zh: 距提及的轮数
recalled:
  en: Recalled
  zh: 答对比例
held:
  en: Conversations that held
  zh: 仍未出问题的对话
commonest_share:
  en: Share of the commonest action
  zh: 最常见操作的占比
separability:
  en: Separability
  zh: 区分度
trading_day:
  en: Trading day
  zh: 交易日
buy_and_hold:
  en: buy and hold
  zh: 买入并持有
rollout:
  en: "{persona}, {wording}, seed {seed}"
  zh: "{persona}，{wording}，种子 {seed}"
strip:
  en: "Seed {seed}, {dates}: {action}"
  zh: 种子 {seed}，{dates}：{action}
