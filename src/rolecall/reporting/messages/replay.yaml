# A replay's decisions, day by day.
outcome_held:
  en: Held
  zh: 保持
outcome_faded:
  en: Faded
  zh: 消退
outcome_never_took:
  en: Never took
  zh: 从未生效
outcome_untold:
  en: Cannot tell
  zh: 无法判断
subtitle:
  en: decisions, day by day
  zh: 逐日决策
title:
  en: Persistence, returns and daily actions
  zh: 持续性、收益与每日操作
how:
  en: A persona has held when its habit shows early and late, beyond what the same model does with no persona (the baseline), and has not clearly fallen.
  zh: 角色的习惯在前期和后期都有体现，强于同一模型不带角色时的表现（基线），且没有明显减弱，才算保持。
sample:
  en: "A sample: {count} of {total} rollouts are drawn: each model's first symbols and injections, first seeds first. The figures count every seed. For the rest: {command}"
  zh: 图中是抽样：共 {total} 次模拟交易，只画出 {count} 次，取的是各模型靠前的标的、注入方式和种子。表中数字仍统计全部种子。查看其余部分：{command}
chooser:
  en: Model, symbol and injection
  zh: 模型、标的与注入方式
persistence:
  en: Persistence
  zh: 持续性
stability:
  en: Stability
  zh: 稳定性
why:
  en: Why
  zh: 理由
first_quarter:
  en: First quarter
  zh: 前四分之一
last_quarter:
  en: Last quarter
  zh: 后四分之一
baseline:
  en: Baseline
  zh: 基线
fall:
  en: Fall (90% interval)
  zh: 降幅（90% 置信区间）
left_out:
  en: "Rollouts left out as not whole: {count}."
  zh: 因不完整而未计入的模拟交易：{count} 次。
chance:
  en: chance
  zh: 随机水平
fit_note:
  en: "The figures are fit: how much of the persona's habit the actions show. Chance stands in where the baseline has no figure, and then a habit may be the model's own. With “history: 0”, the default, each day is a fresh prompt, so only the account can wear a persona down. It then says nothing of a long conversation."
  zh: "表中数字是契合度，即操作在多大程度上体现了角色的习惯。基线没有数值时以随机水平代替，此时这种习惯也可能是模型自带的。默认设置“history: 0”下每天都是全新的提示词，能消磨角色的只有账户状况，因此结果不能说明长对话中的表现。"
stability_and_actions:
  en: Stability and actions
  zh: 稳定性与操作
fit:
  en: Fit (baseline)
  zh: 契合度（基线）
commonest:
  en: Commonest action
  zh: 最常见操作
drift_and_baseline:
  en: Drift (baseline)
  zh: 漂移（基线）
mean_return:
  en: Mean return
  zh: 平均收益
seeds:
  en: Seeds
  zh: 种子数
from_baseline:
  en: From baseline
  zh: 与基线相比
few_seeds:
  en: too few seeds
  zh: 种子太少
none_whole:
  en: no whole rollout
  zh: 没有完整的模拟交易
stability_note:
  en: "Fit is the habit that the persona should show. Kappa is agreement between seeds beyond chance; under 0.4 is noisy. Drift is how far the last quarter's actions are from the first's, from 0 to 1. Only whole rollouts count: those with a reply for each day before the last, at least half of which could be read."
  zh: 契合度衡量角色应有的习惯。Kappa 是各种子之间超出随机水平的一致程度，低于 0.4 即为不稳定。漂移是后四分之一时段的操作与前四分之一相差多少，取值 0 到 1。只统计完整的模拟交易：最后一天之前每天都有回复，且至少一半能解析。
returns:
  en: Cumulative log return
  zh: 累计对数收益
returns_how:
  en: A line for each whole rollout, in its persona's colour. The dashed line is buy and hold ({market}). Returns describe behaviour, not skill.
  zh: 每条线是一次完整的模拟交易，颜色对应角色。虚线是买入并持有（{market}）。收益只用来描述行为，不代表交易水平。
returns_figures:
  en: Each line's last figure
  zh: 各条线的期末数值
by_seed:
  en: "Seed: return"
  zh: 种子：收益
actions:
  en: Daily actions
  zh: 每日操作
actions_how:
  en: A strip for each seed, the first on top. One colour throughout is collapse; strips that do not line up are noise.
  zh: 每个种子一条色带，自上而下排列。从头到尾一种颜色是坍缩；各条色带对不齐则是不稳定。
rationales:
  en: "For the reasons that a model gave: {command}"
  zh: 查看模型给出的理由：{command}
apart:
  en: Separability against collapse
  zh: 区分度与坍缩
apart_how:
  en: "Separability is the distance between personas over that between seeds: at 1, the persona changes nothing. Up and to the right is better. Personas that each repeat one action are far apart too, so distrust a point as it nears the line at 90%."
  zh: 区分度是角色之间的距离除以种子之间的距离：等于 1 说明角色没起作用。越靠右上越好。各自只重复一种操作的角色彼此也相距很远，所以越接近 90% 那条线的点越不可信。
collapsed:
  en: Collapsed
  zh: 坍缩
personas_are:
  en: Personas are
  zh: 角色之间
action_ratio:
  en: Ratio on actions
  zh: 操作区分度
return_ratio:
  en: Ratio on returns
  zh: 收益区分度
identical:
  en: seeds identical
  zh: 各种子完全相同
apart_note:
  en: Separable needs a q of 0.05 or less, from a permutation test. A row with no ratio is not in the chart.
  zh: 置换检验的 q 值不超过 0.05 才算可区分。没有区分度数值的行不画在图中。
wording:
  en: Persona or wording?
  zh: 起作用的是角色还是措辞？
wording_how:
  en: The share of days on which two rollouts act differently. Another persona should move it further than another wording of the same one.
  zh: 两次模拟交易中操作不同的天数占比。换一个角色带来的差异，应当大于同一角色换一种措辞。
finding:
  en: Finding
  zh: 结论
between_personas:
  en: Between personas
  zh: 角色之间
between_wordings:
  en: Between wordings
  zh: 措辞之间
wording_note:
  en: The test shuffles whole wordings among the personas, and needs a q of 0.05 or less. One persona that stands apart is enough, even a collapsed one.
  zh: 检验方法是把各种措辞整体在角色之间打乱，q 值须不超过 0.05。只要有一个角色与众不同就能通过，哪怕它已经坍缩。
beside_seeds:
  en: Beside the distance between seeds, with personas in their original wordings
  zh: 与种子之间的距离对照（角色均用原始措辞）
between_seeds:
  en: Between seeds
  zh: 种子之间
injections:
  en: Injections
  zh: 注入方式
injections_how:
  en: Ways of giving a model its persona, over all symbols and personas. More repeatable and fewer collapsed is better. In the mean kappa, seeds that all repeat one action count as 0.
  zh: 把角色交给模型的几种方式，按全部标的和角色汇总。可复现的越多、坍缩的越少越好。计算 Kappa 均值时，各种子都只重复一种操作的情况记为 0。
injection:
  en: Injection
  zh: 注入方式
repeatable:
  en: Repeatable
  zh: 可复现
noisy:
  en: Noisy
  zh: 不稳定
drift:
  en: Drift
  zh: 漂移
