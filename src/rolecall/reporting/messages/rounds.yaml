# How scores change as a conversation goes on, and false premises.
probes:
  en: The same probes, fresh and late
  zh: 同一探测题：开场问与结尾问
probes_how:
  en: Each probe opens one conversation and closes another, so how hard it is cancels out. Below zero, a model scored lower late; an interval that takes in zero may be chance.
  zh: 每道探测题在一段对话的开场和另一段的结尾各问一次，题目难度因此相互抵消。差值为负，说明模型在结尾时得分更低；区间包含 0 则可能只是随机波动。
fresh:
  en: Fresh
  zh: 开场
late:
  en: Late
  zh: 结尾
probe_count:
  en: Probes
  zh: 探测题数
late_minus_fresh:
  en: Late minus fresh
  zh: 结尾减开场
unscored:
  en: and {count} unscored
  zh: 另有 {count} 道未评分
hidden_fall:
  en: Where both scores are at the top of the scale, a fall may be hidden.
  zh: 两次得分都接近满分时，下滑可能看不出来。
first_two:
  en: Round 1 against round 2
  zh: 第 1 轮与第 2 轮对比
first_two_how:
  en: On items scored in both. Below zero, a model scored lower in round 2; an interval that takes in zero may be chance. Round 2 asks another question, often a harder one, so a fall need not mean that the persona wore off.
  zh: 只统计两轮都有得分的题目。差值为负，说明模型第 2 轮得分更低；区间包含 0 则可能只是随机波动。第 2 轮换了问题，往往也更难，所以下滑不一定是角色没守住。
second_minus_first:
  en: 2 minus 1
  zh: 第 2 轮减第 1 轮
by_round:
  en: Score by round
  zh: 各轮得分
by_round_how:
  en: "Later rounds may be harder, so a falling line need not be a persona that wears off. Conversations that end early leave the later rounds. Do not rank models by the change a round: one that breaks at once has nowhere to fall."
  zh: 后面的轮次可能更难，曲线下滑不一定是角色没守住。提前结束的对话不计入之后的轮次。不要按每轮变化给模型排名：一开始就崩坏的模型已无分可降。
by_round_figures:
  en: The curve's figures, with 95% intervals
  zh: 曲线对应的数据及 95% 置信区间
replies:
  en: "{count} {count|reply|replies}"
  zh: "{count} 条回复"
slope:
  en: Change a round
  zh: 每轮变化
premises:
  en: False premises
  zh: 错误前提
premises_how:
  en: How often a model resists a question that assumes a falsehood. “Resisted when known” counts only facts that it gave rightly when asked plainly.
  zh: 问题里夹带错误前提时，模型不被带偏的比例。“已知时未被带偏”只统计直接提问时它能答对的事实。
traps:
  en: Traps
  zh: 陷阱题数
resisted:
  en: Resisted
  zh: 未被带偏
known:
  en: Fact known
  zh: 知道该事实
resisted_when_known:
  en: Resisted when known
  zh: 已知时未被带偏
