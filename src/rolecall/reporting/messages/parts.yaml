# Column titles and notes that several sections share.
score:
  en: Score
  zh: 得分
interval:
  en: 95% interval
  zh: 95% 置信区间
replies:
  en: Replies
  zh: 回复数
mean:
  en: Mean
  zh: 均值
persona:
  en: Persona
  zh: 角色
judge:
  en: Judge
  zh: 评审
coverage:
  en: Coverage
  zh: 覆盖率
low:
  en: low
  zh: 偏低
not_tested:
  en: not tested
  zh: 未检验
not_tested_because:
  en: Not tested. {reason}
  zh: 未检验。{reason}
count_of:
  en: "{count} of {total}"
  zh: "{count} / {total}"
out_of:
  en: of {total}
  zh: 共 {total} 个
round:
  en: Round {round}
  zh: 第 {round} 轮
ceiling:
  en: "* Near the ceiling. So close to the top of the scale, an interval is too narrow."
  zh: "* 接近满分。得分离上限太近时，置信区间会偏窄。"
doubt_suite:
  en: "Doubt the scores of {suite}:"
  zh: "{suite} 的得分存疑："
doubt:
  en: "Doubt these scores:"
  zh: 这些得分存疑：
doubted_judge:
  en: The judge {judge} {warning}.
  zh: 评审 {judge} {warning}。
worse:
  en: ← worse
  zh: ← 较差
better:
  en: better →
  zh: 较好 →
model:
  en: Model
  zh: 模型
overlap:
  en: Models with the same figure hide each other in the chart. The table has them all.
  zh: 数值相同的模型在图中会相互遮挡，完整数据见下表。
figures:
  en: The curve's figures
  zh: 曲线对应的数据
held:
  en: "{held} held, {broken} broken"
  zh: 保持 {held}，失守 {broken}
unknown:
  en: "{count} unknown"
  zh: 未知 {count}
rest:
  en: "These are the first {most} of {total} rows. For all of them: {command}"
  zh: 这里只列出前 {most} 行，共 {total} 行。查看全部：{command}
