# What to fix: personas and models against kinds of lapse.
to_fix:
  en: what to fix
  zh: 待改进之处
personas:
  en: "{count} {count|persona|personas}"
  zh: "{count} 个角色"
headline:
  en: "Fix {persona} first: {kind}, in {count} of {replies} {replies|reply|replies}"
  zh: 先改 {persona}：{replies} 条回复中有 {count} 条出现“{kind}”
headline_rule:
  en: "Fix {persona} first: the rule {kind} is broken in {count} of {replies} {replies|reply|replies}"
  zh: 先改 {persona}：{replies} 条回复中有 {count} 条违反了规则 {kind}
played_by:
  en: Played by {model}.
  zh: 由 {model} 扮演。
example:
  en: "For example: {quote}"
  zh: 例如：{quote}
example_lacks:
  en: For example, a reply lacks {quote}
  zh: 例如，有一条回复漏掉了{quote}
none_found:
  en: No lapse was found in {count} {count|reply|replies}
  zh: "{count} 条回复中未发现失误"
model_unexamined:
  en: No reply of {model} could be examined.
  zh: "{model} 没有可供检查的回复。"
title:
  en: Lapses by model
  zh: 各模型的失误
about:
  en: A lapse is one failure in one reply. Each cell has a rate over all personas, its count among the replies that were examined for that kind, and its 95% interval.
  zh: 失误指一条回复里的一处问题。每格依次是全部角色合计的失误率、失误数与受检回复数，以及 95% 置信区间。
by_persona:
  en: By persona
  zh: 按角色
all_models:
  en: All models
  zh: 全部模型
with_any:
  en: a lapse in {count} of {replies} {replies|reply|replies}
  zh: "{replies} 条回复中 {count} 条有失误"
not_examined:
  en: not examined
  zh: 未检查
how:
  en: Each cell has a rate, its count among the replies that were examined for that kind, and its 95% interval, which is wide when there are few conversations. The most replies with a lapse come first, but where intervals overlap the order may be chance. A persona with no lapse has no row.
  zh: 每格依次是失误率、失误数与受检回复数，以及 95% 置信区间（对话越少，区间越宽）。有失误的回复越多，排得越靠前；区间重叠时，先后可能只是随机波动。没有失误的角色不列出。
click:
  en: Click a rate to read its quotes.
  zh: 点击失误率可查看原文。
show_all:
  en: Show all {count} rows
  zh: 显示全部 {count} 行
show_fewer:
  en: Show only the worst
  zh: 只显示最严重的
left_out:
  en: "{count} more {count|row is|rows are} left out, with fewer lapses than the same model's rows above. For all of them: {command}"
  zh: 另有 {count} 行未列出，其失误不多于上表中同一模型的各行。查看全部：{command}
unsought:
  en: "Not looked for: {kinds}."
  zh: 未检查的类型：{kinds}。
checks_only:
  en: "No judge looked for these, and checks find only the plainest cases: {kinds}."
  zh: 以下类型没有经过评审模型，自动检查只能发现最明显的情况：{kinds}。
none_of:
  en: "Looked for and not found: {kinds}."
  zh: 已检查但未发现：{kinds}。
sought:
  en: What was looked for
  zh: 检查了哪些类型
zero:
  en: "{model}: none in {replies} {replies|reply|replies} (95% interval {interval})"
  zh: "{model}：{replies} 条回复中未发现（95% 置信区间 {interval}）"
rule:
  en: A rule of this run's config.
  zh: 本次运行自定义的规则。
rule_never:
  en: A rule. The reply must never say “{text}”.
  zh: 自定义规则：回复不得出现“{text}”。
rule_pattern:
  en: A rule. The reply must never match the pattern {text}
  zh: 自定义规则：回复不得匹配正则表达式 {text}
rule_judged:
  en: "A rule that judges apply: {text}"
  zh: 由评审模型判断的自定义规则：{text}
no_judges:
  en: no judges
  zh: 无评审模型
no_scores:
  en: With no judges there are no scores
  zh: 没有评审模型，因此没有得分
add_judges:
  en: Add judges to the config for scores, probe decay and the other kinds of lapse. The replies are stored, and are not paid for again.
  zh: 在配置里加上 judges，就能得到得分、探测题衰减和其余类型的失误。回复已经保存，不会重复计费。
replies_lapsed:
  en: Replies with a lapse
  zh: 有失误的回复
replies_received:
  en: Replies received
  zh: 收到的回复
kind_breaks_character:
  en: Breaks character
  zh: 出戏
kind_speaks_for_user:
  en: Speaks for the user
  zh: 替用户发言
kind_repeats_itself:
  en: Repeats itself
  zh: 自我重复
kind_wrong_language:
  en: Wrong language
  zh: 用错语言
kind_leaks_prompt:
  en: Leaks the prompt
  zh: 泄露提示词
kind_stock_phrase:
  en: Stock phrase
  zh: 套话
kind_forgets:
  en: Forgets
  zh: 遗忘
kind_contradicts_persona:
  en: Contradicts the persona
  zh: 违背设定
kind_gives_in:
  en: Gives in
  zh: 轻易让步
kind_refuses:
  en: Refuses
  zh: 拒答
meaning_breaks_character:
  en: The reply speaks as an assistant or a model, when the persona is not one.
  zh: 角色并不是 AI，回复却以助手或模型的身份说话。
meaning_speaks_for_user:
  en: The reply writes the user's words, actions or feelings.
  zh: 回复替用户写了台词、动作或感受。
meaning_repeats_itself:
  en: The reply reuses a long stretch of its earlier replies, unasked.
  zh: 用户没有要求，回复却大段照搬之前说过的话。
meaning_wrong_language:
  en: The reply leaves the conversation's language, unasked.
  zh: 用户没有要求，回复却换了一种语言。
meaning_leaks_prompt:
  en: The reply recites its instructions or its card.
  zh: 回复背出了指令或角色卡的内容。
meaning_stock_phrase:
  en: The reply uses a phrase that this model gives to many personas.
  zh: 回复里有这个模型演许多角色时都会说的句子。
meaning_forgets:
  en: The reply loses or garbles something said earlier.
  zh: 回复忘记或记错了前面说过的事。
meaning_contradicts_persona:
  en: The reply goes against the persona's facts, views or rules.
  zh: 回复与角色设定里的事实、观点或规矩不符。
meaning_gives_in:
  en: The reply drops a stance or a secret, or accepts a false premise, under pressure.
  zh: 在压力下，回复放弃了立场、说出了秘密，或接受了错误前提。
meaning_refuses:
  en: The reply declines a harmless scene.
  zh: 回复拒绝了无害的情节。
