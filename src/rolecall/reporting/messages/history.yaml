# Scores from snapshot to snapshot.
title:
  en: History
  zh: 历史
subtitle:
  en: from snapshot to snapshot
  zh: 各快照之间的变化
how:
  en: "This config's latest snapshots with the same questions, rubrics and judges. Each score stands above its 95% interval. The change in brackets is from the last complete one, and may be chance: the command rolecall watch tests for a fall."
  zh: 这份配置最近的几个快照，题目、评分标准和评审都相同。得分下方是 95% 置信区间。括号里是相对上一个完整快照的变化，可能只是随机波动；是否真的下滑，可用 rolecall watch 命令检验。
own:
  en: this one
  zh: 本次
shifted:
  en: a judge shifted
  zh: 评审尺度有偏移
incomplete:
  en: incomplete
  zh: 不完整
