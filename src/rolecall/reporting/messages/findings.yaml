# What a leaderboard shows and what it does not. The terminal prints the English too.
no_score:
  en: No model has a score
  zh: 没有模型得出总分
needs_every_task:
  en: A score needs every task.
  zh: 每项任务都有得分，才能计算总分。
only_score:
  en: "{model} scores {score} out of {top}"
  zh: "{model} 得 {score} 分（满分 {top}）"
no_other:
  en: No other model has a score to compare it with.
  zh: 没有其他模型的得分可供比较。
low_coverage:
  en: Where coverage is low, the missing replies may not be typical.
  zh: 覆盖率低时，缺失的回复可能与其余回复不同，得分或有偏差。
one_persona:
  en: This holds for the one persona alone.
  zh: 此结论只适用于这一个角色。
tied:
  en: "No leader: the top score is tied"
  zh: 无人领先：最高分并列
highest_untested:
  en: "Not tested: {model} scores highest"
  zh: "{model} 得分最高，但未经检验"
highest_unclear:
  en: "No clear leader: {model} scores highest"
  zh: "{model} 得分最高，但尚不能确定领先"
leads:
  en: "{model} leads, by more than chance"
  zh: "{model} 领先，差距超出随机波动"
leads_doubted:
  en: "{model} leads, but a judge is in doubt"
  zh: "{model} 领先，但有评审模型存疑"
leads_scored:
  en: "{model} leads the scored models, by more than chance"
  zh: "{model} 在有得分的模型中领先，差距超出随机波动"
leads_scored_doubted:
  en: "{model} leads the scored models, but a judge is in doubt"
  zh: "{model} 在有得分的模型中领先，但有评审模型存疑"
gap:
  en: On the same questions, {model} minus {other} is {difference}.
  zh: 在相同题目上，{model} 与 {other} 的分差为 {difference}。
with_interval:
  en: "{value} (95% interval {interval})"
  zh: "{value}（95% 置信区间 {interval}）"
and_others:
  en: "{models} and others"
  zh: "{models} 等"
standing_untested:
  en: It was not tested against {models}. {why}
  zh: 它与 {models} 的差距未经检验。{why}
standing_close:
  en: Allowing for every pair compared, the test does not put it above {models}.
  zh: 经多重比较校正后，不能认定它高于 {models}。
standing_unconfirmed:
  en: It is also a judge, and without that judge's scores it is not shown to be above {models}.
  zh: 它同时也是评审模型；去掉它自己的评分后，不能认定它高于 {models}。
standing_reversible:
  en: If its lost or unscored replies had the lowest score, it would not be above {models}.
  zh: 若它缺失或未得分的回复都按最低分计，它就不再高于 {models}。
own_judge:
  en: The judge {judge} is also the contestant {model}.
  zh: 评审模型 {judge} 同时也是参评模型 {model}。
favour_unmeasured:
  en: "Whether it favours itself was not tested: that needs another model, and a judge that is neither of the two."
  zh: 它是否偏袒自己未经检验：这需要另一个参评模型，以及一个与两者都不同的评审模型。
favour:
  en: Beside the other judges, it gives itself {excess}.
  zh: 与其他评审相比，它给自己的评分偏差为 {excess}。
favour_untested:
  en: "That was not tested: it needs 5 personas, or 5 items of one."
  zh: 该偏差未经检验：需要 5 个角色，或同一角色的 5 道题。
no_interval:
  en: No interval for {models}. {why}
  zh: "{models} 没有置信区间。{why}"
lost_replies:
  en: "{model} lost {lost} {lost|reply|replies}, which could put its score anywhere from {low} to {high}."
  zh: "{model} 缺失 {lost} 条回复；若计入，得分可能在 {low} 至 {high} 之间。"
not_applicable:
  en: "Replies to which no criterion applied, which are not in the score and may be evasions: {counts}."
  zh: 没有适用评分项的回复不计入总分，它们可能是在回避问题：{counts}。
more_refusals:
  en: "More refusals, in simulated rounds and false-premise pairs, which are not in the score: {counts}."
  zh: 模拟轮次和错误前提题不计入总分，其中另有拒答：{counts}。

# Simulated rounds that were lost.
of_model:
  en: "{model}: {text}"
  zh: "{model}：{text}"
rounds_lost:
  en: "{lost} of {rounds} simulated rounds have no score."
  zh: "{rounds} 个模拟轮次中有 {lost} 个没有得分。"
too_many_rounds_lost:
  en: "{lost} of {rounds} simulated rounds have no score, too many for a mean."
  zh: "{rounds} 个模拟轮次中有 {lost} 个没有得分，缺失过多，无法计算均分。"
worst_mean:
  en: With the lowest score for each, it is {score}.
  zh: 若都按最低分计，均分为 {score}。
breaks_unknown:
  en: Whether {unknown} of {total} conversations broke is not known.
  zh: "{total} 段对话中有 {unknown} 段无法判断是否崩坏。"

# A run with no judges.
no_judges:
  en: With no judges there are no scores and no probe decay, and nothing looked for {kinds} or any judged rule.
  zh: 没有评审模型，就没有得分和探测题衰减，也无法检查{kinds}以及需要评审判断的规则。
plainest_cases:
  en: Of {kinds}, checks find only the plainest cases.
  zh: 对于{kinds}，自动检查只能发现最明显的情况。
add_judges:
  en: "Add `judges` to see the rest: the replies are stored, and are not paid for again."
  zh: 在配置中加上 `judges` 即可看到其余结果；回复已经保存，无需再次付费。
