# A judged suite's scores by task, criterion and dimension, and its models side by side.
variance:
  en: Variance
  zh: 方差
spread:
  en: Spread
  zh: 极差
by_task:
  en: Scores by task
  zh: 各任务得分
by_task_how:
  en: The mean over personas, above its 95% interval and the personas' standard deviation (SD) and number (n). Darker is better.
  zh: 各角色得分的均值，下方依次是 95% 置信区间、角色间的标准差（SD）和角色数（n）。颜色越深越好。
deviation:
  en: "SD\_{sd}, n\_{count}"
  zh: "SD\_{sd}，n\_{count}"
count:
  en: n {count}
  zh: n {count}
scored:
  en: "{share} scored"
  zh: 已评分 {share}
filtered:
  en: "{count} filtered"
  zh: "{count} 条被拦截"
variance_note:
  en: Variance is the sample variance of the models' means, and spread the highest minus the lowest.
  zh: 方差是各模型均分的样本方差，极差是最高分减最低分。
filtered_note:
  en: Replies that a content filter blocked are in no score, which may flatter it.
  zh: 被内容过滤拦截的回复不计入得分，因此得分可能偏高。
apart:
  en: "{criterion} (not in the score)"
  zh: "{criterion}（不计入得分）"
by_criterion:
  en: Scores by criterion
  zh: 各评分项得分
by_criterion_how:
  en: The mean over the replies that the criterion applied to, above its 95% interval.
  zh: 只统计适用该评分项的回复，均值下方是 95% 置信区间。
by_dimension:
  en: Scores by dimension
  zh: 各维度得分
by_dimension_how:
  en: The mean of a dimension's tasks, above its 95% interval.
  zh: 维度内各任务的均分，下方是 95% 置信区间。
quadrant:
  en: Quadrant
  zh: 象限图
quadrant_how:
  en: Each axis is the mean of its tasks, and up and to the right is better. The dashed lines are the models' medians, so a side says nothing of how large or sure a gap is.
  zh: 每个坐标轴是对应任务的均分，越靠右上越好。虚线是各模型的中位数，落在哪一侧并不说明差距有多大、有多可靠。
quadrant_figures:
  en: The points' figures
  zh: 各点对应的数据
pairs:
  en: Head to head
  zh: 两两对比
pairs_how:
  en: One model minus another on the same questions, above its 95% interval. Coloured gaps are beyond chance, allowing for every pair compared (Holm), which the intervals do not.
  zh: 同一批题目上两个模型的分差，下方是 95% 置信区间。着色的分差经多重比较校正（Holm）后仍超出随机波动；置信区间未作此校正。
every_pair:
  en: Every pair
  zh: 全部两两分差
minus:
  en: minus {model}
  zh: 减 {model}
unconfirmed:
  en: unconfirmed
  zh: 未获证实
unconfirmed_note:
  en: "Unconfirmed: the higher model is also a judge, and the gap is not shown without that judge's scores."
  zh: 未获证实：得分较高的模型同时是评审，去掉它的打分后，差距便不再显著。
correlations:
  en: Correlations
  zh: 相关性
correlations_how:
  en: "Pearson's r across {count} models: near 1, a model that is good at one is good at the other. With few models it is rough, and a task is part of its own dimension."
  zh: "{count} 个模型上的 Pearson 相关系数：越接近 1，一项表现好的模型在另一项上也越好。模型少时仅供参考，且任务本身就是所属维度的一部分。"
measure:
  en: Dimension or task
  zh: 维度或任务
