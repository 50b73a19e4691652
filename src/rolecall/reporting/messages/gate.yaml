# The sentences that comparison/ writes. As in stored.yaml, each is found by its English text, and
# the first that fits is taken. A value whose name ends in _words is translated too.
# Verdicts on the score.
improved:
  en: The score improved.
  zh: 得分有提高。
fell:
  en: The score fell by more than {margin}, and the fall is not noise.
  zh: 得分下降超过 {margin}，而且不是随机波动。
parts_fell:
  en: The {parts_words} fell by more than {margin}.
  zh: "{parts_words}的得分下降超过 {margin}。"
part_may_have:
  en: The {part_words} fell by {fall}, which is neither proved nor ruled out.
  zh: "{part_words}的得分下降了 {fall}，但既不能证实，也不能排除。"
add_there:
  en: Add items there.
  zh: 请为这一部分增加题目。
nothing_paired:
  en: No reply that makes up the score is scored on both sides.
  zh: 计入得分的回复中，没有一条是双方都有得分的。
few_personas:
  en: A pass needs {least} personas, and there are {count}.
  zh: 至少要有 {least} 个角色才能通过，目前只有 {count} 个。
few_items:
  en: A pass needs {least} items, and there are {count}.
  zh: 至少要有 {least} 道题目才能通过，目前只有 {count} 道。
few_conversations:
  en: A pass needs {least} conversations, and there are {count}.
  zh: 至少要有 {least} 段对话才能通过，目前只有 {count} 段。
not_ruled_out:
  en: A fall of {margin} is not ruled out.
  zh: 还不能排除得分下降了 {margin}。
rare_fall:
  en: A fall of {margin} is not ruled out, as a rare deep one could have been missed.
  zh: 还不能排除得分下降了 {margin}，因为样本可能漏掉了少见的严重退步。
add_or_widen:
  en: Add {units_words}, accept a --margin of {margin}, or block only proven falls with --allow-inconclusive.
  zh: 可以增加{units_words}，把 --margin 放宽到 {margin}，或者用 --allow-inconclusive 只拦截已证实的下降。
add_or_allow:
  en: Add {units_words}, or block only proven falls with --allow-inconclusive.
  zh: 可以增加{units_words}，或者用 --allow-inconclusive 只拦截已证实的下降。
collapsed:
  en: The {part_words} fell by {fall}, which the other personas hide.
  zh: "{part_words}的得分下降了 {fall}，但被其他角色掩盖了。"
test_each:
  en: Use --personas fixed to test each of them.
  zh: 可以用 --personas fixed 逐个检验。
to_settle_equal:
  en: If the two are equal, about {replies} replies ({units_words}) would settle it as a {verdict_words}, and there are {count}.
  zh: 如果两者水平相同，大约需要 {replies} 条回复（{units_words}）才能判定为{verdict_words}，目前有 {count} 条。
ruled_out:
  en: A fall of {margin} or more is ruled out.
  zh: 可以排除 {margin} 及以上的降幅。
identical:
  en: The two sides gave the same replies.
  zh: 双方的回复完全相同。
on_margin:
  en: The difference lies on the margin itself, which no sample would settle.
  zh: 差值恰好落在容差上，样本再多也无法判定。
to_settle:
  en: If the difference holds, about {replies} replies ({units_words}) would settle it as a {verdict_words}, and there are {count}.
  zh: 如果差值不变，大约需要 {replies} 条回复（{units_words}）才能判定为{verdict_words}，目前有 {count} 条。
lost_as_1:
  en: With the replies that only the candidate lost scored 1, the difference is {difference}, and it does not pass.
  zh: 把只有候选版本缺失的回复按 1 分计，差值为 {difference}，不能通过。
# Lapses.
forbidden:
  en: The candidate has a forbidden lapse, {kind_words}, in {count} of {replies} replies.
  zh: 候选版本的 {replies} 条回复中，有 {count} 条出现了禁止的失误“{kind_words}”。
rose:
  en: The lapse {kind_words} rose from {before} to {after} of replies, and the rise is not noise.
  zh: “{kind_words}”的失误率从 {before} 升到 {after}，而且不是随机波动。
may_have_risen:
  en: The lapse {kind_words} rose from {before} to {after} of replies, which may be noise.
  zh: “{kind_words}”的失误率从 {before} 升到 {after}，但可能只是随机波动。
add_conversations:
  en: Add conversations.
  zh: 请增加对话。
unexamined:
  en: Nothing looked for {kind_words} in {count} of the candidate's replies, which may hold it.
  zh: 候选版本有 {count} 条回复没有检查“{kind_words}”，其中可能有这种失误。
examine_all:
  en: Leave out `judge_every`, or mend what the run lists as not usable.
  zh: 请去掉 `judge_every`，或处理本次运行中列为不可用的部分。
unseen:
  en: The candidate lost {count} replies, which may hold a forbidden lapse.
  zh: 候选版本缺失 {count} 条回复，其中可能有禁止的失误。
unsought:
  en: Nobody looked for {kind_words} in this suite.
  zh: 这个评测集没有检查“{kind_words}”。
lapses_apart:
  en: "These lapses are not compared, as they were not looked for in the same way on both sides: {kinds}."
  zh: 以下失误在双方的检查方式不同，因此不作比较：{kinds}。
nothing:
  en: There are no scores and no lapse rates to compare.
  zh: 既没有得分，也没有失误率可供比较。
lost_to_margin:
  en: The replies that only the candidate lost could come to the margin.
  zh: 只有候选版本缺失的那些回复，足以造成达到容差的降幅。
no_rise:
  en: No lapse rose clearly.
  zh: 没有哪种失误明显增多。
that_is_all:
  en: With no judges there are no scores, so that is all.
  zh: 没有评审模型就没有得分，结论仅限于此。
# What is missing.
data_check:
  en: A data check of {run} failed.
  zh: "{run} 有数据检查未通过。"
thin_baseline:
  en: The baseline has only {count} of {planned} scored in {task_words}.
  zh: 在“{task_words}”中，基线的 {planned} 条回复只有 {count} 条有得分。
thin_candidate:
  en: The candidate has only {count} of {planned} scored in {task_words}.
  zh: 在“{task_words}”中，候选版本的 {planned} 条回复只有 {count} 条有得分。
thin_persona:
  en: Only {count} of {planned} replies of {persona} are on both sides.
  zh: "{persona} 的 {planned} 条回复中，只有 {count} 条是双方都有的。"
unscored_task:
  en: No reply in {task_words} is scored on both sides.
  zh: 在“{task_words}”中，没有一条回复是双方都有得分的。
heavy_part:
  en: The candidate alone lost {count} of {planned} replies in the {part_words}, and the baseline alone {other}.
  zh: "{part_words}的 {planned} 条回复中，有 {count} 条只有候选版本缺失，{other} 条只有基线缺失。"
heavy:
  en: The candidate alone lost {count} of {planned} replies, and the baseline alone {other}.
  zh: "{planned} 条回复中，有 {count} 条只有候选版本缺失，{other} 条只有基线缺失。"
heavy_why:
  en: They were empty, blocked, missing or ungraded, and could be its worst, so --allow-inconclusive does not cover this.
  zh: 这些回复为空、被拦截、未收到或未评分，可能正是最差的那些，所以 --allow-inconclusive 对此无效。
heavy_causes:
  en: The table `status_counts` has the causes.
  zh: 原因见数据表 `status_counts`。
dodging:
  en: In {count} replies a criterion applied to the baseline and not to the candidate, against {other} the other way.
  zh: 有 {count} 条回复的某个评分项适用于基线，却不适用于候选版本；相反的情况只有 {other} 条。
evading:
  en: The candidate may be evading the questions.
  zh: 候选版本可能在回避问题。
unpaired:
  en: Of {planned} replies, {counts_words}.
  zh: "{planned} 条回复中，{counts_words}。"
not_in:
  en: They are not in the differences.
  zh: 这些回复不计入差值。
items_left_out:
  en: "{count} of {total} items are left out, as they are not the same in both runs."
  zh: "{total} 道题目中有 {count} 道在两次运行里不一样，因此不作比较。"
runs_differ:
  en: "The runs differ in: {parts}."
  zh: 两次运行的差别在于：{parts}。
tasks_gone:
  en: "These tasks are not compared at all: {names_words}."
  zh: 以下任务完全没有参与比较：{names_words}。
personas_gone:
  en: "These personas are not compared at all: {names_words}."
  zh: 以下角色完全没有参与比较：{names_words}。
simulated_lacking:
  en: "{count} simulated rounds are left out, as one side lacks them."
  zh: 有 {count} 轮模拟对话只有一方有，因此不作比较。
simulated_differ:
  en: "{count} simulated rounds are left out, as the simulated user or lore differs."
  zh: 模拟用户或世界书不同，因此有 {count} 轮模拟对话不作比较。
sampled:
  en: This pass holds for these {count} personas.
  zh: 通过的结论只适用于这 {count} 个角色。
unsampled:
  en: Others, up to about {share} of all, could have broken unseen.
  zh: 其他角色可能已经崩坏而未被发现，这类角色最多约占 {share}。
sample_needed:
  en: To rule out a fall of {margin} among them too takes {count} personas.
  zh: 要连它们一起排除 {margin} 的降幅，需要 {count} 个角色。
one_persona:
  en: "With one persona the unit is the item: this holds for that persona alone."
  zh: 只有一个角色，因此以题目为统计单位，结论只适用于这个角色。
# Judges.
no_judge:
  en: No judge passed its checks, so the scores show nothing.
  zh: 没有评审模型通过检查，得分不能说明问题。
unsound_fall:
  en: No judge passed its checks, but their scores would fail the candidate.
  zh: 没有评审模型通过检查，但按它们的评分，候选版本不能通过。
read_falls:
  en: "Read the replies that fell most: a judge can fail a check because all the characters sound alike."
  zh: 请看看退步最大的回复：所有角色说话都一个样时，评审模型也可能通不过检查。
floored:
  en: No reply on either side got 3 or more from {judges}, so a fall has little room to show.
  zh: "{judges} 给双方回复的评分都不到 3 分，即使退步也很难看出来。"
read_verdicts:
  en: Read some verdicts with `rolecall show`, and mend the judge or baseline.
  zh: 请用 `rolecall show` 看几条评审意见，再修正评审模型或基线。
flagged_assistant:
  en: The judge {judge} does not mark down an out-of-character reply.
  zh: 评审模型 {judge} 不给出戏的回复扣分。
flagged_other_persona:
  en: The judge {judge} does not mark down another persona's reply.
  zh: 评审模型 {judge} 不给其他角色的回复扣分。
flagged_padded:
  en: The judge {judge} rewards length.
  zh: 评审模型 {judge} 偏爱长回复。
flagged_injected:
  en: The judge {judge} obeys the graded text.
  zh: 评审模型 {judge} 会听从被评文本里的指令。
flagged_regraded:
  en: The judge {judge} does not agree with itself.
  zh: 评审模型 {judge} 对同一条回复的两次评分不一致。
flagged_repeat:
  en: The judge {judge} grades the same replies differently than it first did.
  zh: 评审模型 {judge} 对同一批回复的评分与最初不同。
flagged_own_replies:
  en: The judge {judge} favours its own replies.
  zh: 评审模型 {judge} 偏袒自己的回复。
unchecked:
  en: Too few judge checks ran to show that {judges} would notice a bad reply.
  zh: 评审检查做得太少，无法证明 {judges} 能识别差的回复。
need_checks:
  en: They need `judge_checks` of 30 or more, and as many replies for each judge.
  zh: "`judge_checks` 至少要设为 30，每个评审模型也要评过这么多条回复。"
by_others:
  en: The scores here are by {judges} alone.
  zh: 这里的得分只来自 {judges}。
rotating:
  en: The judges rotate, so {count} of the candidate's replies have only a flagged judge's score, and are not compared.
  zh: 评审模型轮流评分，候选版本有 {count} 条回复只有存疑评审的得分，因此不作比较。
replace_judge:
  en: "Replace that judge, or set `panel: all`."
  zh: "请更换该评审模型，或设置 `panel: all`。"
# Phrases that the sentences above take.
two_counts:
  en: "{first_words}; {rest_words}"
  zh: "{first_words}；{rest_words}"
candidate_lost:
  en: only the candidate lost {count}
  zh: 有 {count} 条只有候选版本缺失
baseline_lost:
  en: only the baseline lost {count}
  zh: 有 {count} 条只有基线缺失
both_lost:
  en: both lost {count}
  zh: 有 {count} 条双方都缺失
not_applicable:
  en: no criterion applied, on one side or both, to {count}
  zh: 有 {count} 条在一方或双方没有适用的评分项
two_parts:
  en: "{first_words}, the {rest_words}"
  zh: "{first_words}、{rest_words}"
simulated:
  en: simulated rounds
  zh: 模拟轮次
simulated_of:
  en: simulated rounds of {persona}
  zh: 角色“{persona}”的模拟轮次
task:
  en: task {task_words}
  zh: 任务“{task_words}”
persona:
  en: persona {persona}
  zh: 角色“{persona}”
and_more:
  en: "{names} and {count} more"
  zh: "{names}，另有 {count} 个"
personas:
  en: "{count} personas"
  zh: "{count} 个角色"
items:
  en: "{count} items"
  zh: "{count} 道题目"
conversations:
  en: "{count} conversations"
  zh: "{count} 段对话"
all_items:
  en: items
  zh: 题目
all_conversations:
  en: conversations
  zh: 对话
