# The weakest personas, and what the questions and personas covered.
by_questions:
  en: Questions by {facet}
  zh: 题目分布：{facet}
by_personas:
  en: Personas by {facet}
  zh: 角色分布：{facet}
later:
  en: later {score}
  zh: 后续 {score}
weakest:
  en: Weakest personas
  zh: 得分最低的角色
weakest_how:
  en: The lowest means over the models, of the {count} {count|persona|personas} that every ranked model has a score for. Each rests on few replies, and only on the tasks that it was asked.
  zh: 在所有参与排名的模型都有得分的 {count} 个角色中，各模型均分最低的几个。每个角色的回复不多，且只涉及它被问到的任务。
rotating:
  en: The judges rotate, so a persona may be low here only because its judge is strict.
  zh: 评审是轮换的，某个角色得分低，可能只是分到的评审更严格。
later_note:
  en: Under each score, “later” is the mean of the simulated rounds. The lower of the two sets the order. ≥ means that some rounds were lost, and count as the lowest score.
  zh: 得分下方的“后续”是模拟用户各轮的均分，排序取两者中较低的一个。≥ 表示有轮次缺失，按最低分计。
covered:
  en: What was covered
  zh: 覆盖范围
covered_how:
  en: The commonest settings of the questions and attributes of the personas. Where one bar dwarfs the rest, the scores speak mostly for that group.
  zh: 题目最常见的场景和角色最常见的属性。如果某一项远多于其他，得分反映的主要就是这一类。
twins:
  en: "Near duplicates: {count} {count|pair|pairs} of {kind}s. The table near_duplicates lists them."
  zh: 有 {count} 对{kind}几乎重复，详见 near_duplicates 表。
top:
  en: top {count} of {total}
  zh: 共 {total} 种，列出前 {count} 种
varied:
  en: "No two are alike in: {facets}."
  zh: 以下各项没有重复：{facets}。
