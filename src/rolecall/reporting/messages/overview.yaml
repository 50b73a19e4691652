# The first screen: the run's totals, and each suite's leaderboard.
snapshot:
  en: Snapshot {name}
  zh: 快照 {name}
models:
  en: Models
  zh: 模型数
scored:
  en: Replies scored
  zh: 已评分回复
received:
  en: Replies received
  zh: 已收到回复
not_applicable:
  en: no criterion applied to {count} more
  zh: 另有 {count} 条没有适用的评分项
decisions:
  en: Decisions read
  zh: 已解析决策
cost:
  en: Cost
  zh: 费用
calls_and_reused:
  en: "{count} {count|call|calls}; {reused} more reused"
  zh: 调用 {count} 次，另复用 {reused} 次
calls:
  en: "{count} {count|call|calls}"
  zh: 调用 {count} 次
lost_calls:
  en: "{count} more broke off, and may have been billed"
  zh: 另有 {count} 次中途断开，可能已计费
incomplete:
  en: This run is incomplete.
  zh: 本次运行不完整。
size:
  en: out of {top} · {count} {count|persona|personas}
  zh: 满分 {top} · {count} 个角色
unchecked:
  en: "Unchecked: no planted replies tested the judge {judge}."
  zh: 未经检查：没有用改动过的回复检查过评审 {judge}。
too_few:
  en: "Too few to tell: not every check of the judge {judge} had the planted replies that it needs."
  zh: 样本太少，无法判断：对评审 {judge} 的部分检查没有足够的改动版回复。
rank:
  en: Rank
  zh: 名次
refusals:
  en: Refusals
  zh: 拒答率
dots:
  en: A dot is a score and its bar the 95% interval.
  zh: 标记是得分，横条是 95% 置信区间。
shared_ranks:
  en: Models that are not shown to differ share a range of ranks.
  zh: 分不出高下的模型共用一个名次区间。
no_score:
  en: A model with a task missing has no score.
  zh: 缺少某个任务的模型没有得分。
cut_interval:
  en: An interval is cut at the end of the scale.
  zh: 置信区间超出满分的部分已截去。
click:
  en: Click a score to read the replies behind it.
  zh: 点击得分可查看对应的回复。
