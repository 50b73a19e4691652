# Two versions side by side. The gate's own sentences are in gate.yaml.
title:
  en: Two versions
  zh: 版本对比
how:
  en: Choose two models or snapshots, and read what each said on the same item. Scores here run from 1 to 5.
  zh: 任选两个模型或快照，对照它们在同一道题目上的回复。这里的得分都是 1 至 5 分。
unreadable:
  en: "Earlier snapshots are left out, as a table of one could not be read: {runs}."
  zh: 较早的快照中有数据表无法读取，因此没有列出：{runs}。
suite:
  en: Suite
  zh: 评测集
baseline:
  en: Baseline
  zh: 基线
candidate:
  en: Candidate
  zh: 候选版本
heading:
  en: "{verdict}: {candidate} against {baseline}"
  zh: "{verdict}：{candidate} 对比 {baseline}"
holds:
  en: "This file holds private text: personas, questions, replies, quotes and judges' reasons. From logs, that includes system prompts and users' messages. Read it before you share it."
  zh: 这个文件含有非公开内容：角色设定、题目、回复、失误原文和评审理由；如果来自日志，还包括系统提示词和用户消息。分享之前请先看一遍。
no_script:
  en: The conversations need JavaScript, which is switched off here.
  zh: 查看对话需要 JavaScript，当前没有启用。
allowed:
  en: The command exits 0, because of --allow-inconclusive.
  zh: 由于指定了 --allow-inconclusive，命令的退出码为 0。
only_personas:
  en: "Only these personas are compared: {personas}."
  zh: 只比较了这些角色：{personas}。
verdict_pass:
  en: Pass
  zh: 通过
verdict_fail:
  en: Fail
  zh: 未通过
verdict_inconclusive:
  en: Inconclusive
  zh: 尚无定论
overall:
  en: "Over the replies that are scored on both sides, the score went from {before} to {after}: {difference}, with a 95% interval of {interval}. The gate allows a fall of {margin}."
  zh: 在双方都有得分的回复上，得分从 {before} 变为 {after}，相差 {difference}，95% 置信区间为 {interval}。门禁的容差是 {margin}。
overall_alone:
  en: "Over the replies that are scored on both sides, the score went from {before} to {after}: {difference}, with no interval. The gate allows a fall of {margin}."
  zh: 在双方都有得分的回复上，得分从 {before} 变为 {after}，相差 {difference}，无法给出置信区间。门禁的容差是 {margin}。
forbidden:
  en: "Forbidden: {kind}, in {count} of the candidate's {replies} {replies|reply|replies} examined."
  zh: 禁止出现的失误“{kind}”：候选版本受检的 {replies} 条回复中有 {count} 条。
earliest:
  en: "The earliest is in {item}, round {round}: “{quote}”"
  zh: 最早的一处在 {item} 的第 {round} 轮：“{quote}”
figures:
  en: The gate's figures
  zh: 门禁依据的数据
out_of_five:
  en: Out of 5
  zh: 满分 5 分
difference:
  en: Difference
  zh: 差值
unit_persona:
  en: Personas
  zh: 角色数
unit_item:
  en: Items
  zh: 题目数
unit_conversation:
  en: Conversations
  zh: 对话数
all_tasks:
  en: All tasks
  zh: 全部任务
not_counted:
  en: gated, but not part of the score
  zh: 参与门禁，但不计入得分
cast_fixed:
  en: The personas count as a fixed cast, so this holds for them alone.
  zh: 这些角色视为固定阵容，结论只适用于它们。
cast_sample:
  en: The personas count as a sample of many.
  zh: 这些角色视为从众多角色中抽取的样本。
corrected:
  en: The intervals of tasks and personas are widened, so that together they hold at 95%.
  zh: 各任务、各角色的区间已经放宽，使它们同时成立的置信度为 95%。
lapse:
  en: Lapse
  zh: 失误
change:
  en: Change
  zh: 变化
rate_rose:
  en: rose
  zh: 上升
rate_fell:
  en: fell
  zh: 下降
rate_unclear:
  en: not clear
  zh: 不明显
not_gated:
  en: "This file has no verdict for this pair, as a report has time for only a few. This command gives it:"
  zh: 报告只为少数几组版本运行门禁，这一组不在其中。用下面的命令可以得到结论：
stray:
  en: This file does not hold what the link names.
  zh: 这个文件没有收录链接所指的内容。
list_falls:
  en: Falls ({count})
  zh: 退步（{count}）
list_gains:
  en: Gains ({count})
  zh: 进步（{count}）
list_lost:
  en: Lost ({count})
  zh: 有回复缺失（{count}）
order_scores:
  en: The largest change first, by a conversation's mean over the rounds that both versions have a score for, and then by lapses. Equal models differ on single conversations too, so these are examples and not proof.
  zh: 变化大的在前：先比双方都有得分的各轮的平均分，再比失误。水平相同的模型在单段对话上也会有出入，所以这些只是例子，不是证据。
order_lapses:
  en: With no judges there are no scores, so these are in order of lapses added and gone. Equal models differ on single conversations too, so these are examples and not proof.
  zh: 没有评审模型就没有得分，因此按失误的增减排序。水平相同的模型在单段对话上也会有出入，所以这些只是例子，不是证据。
order_lost:
  en: In these, only one version lost a reply, or a judge's verdict on it. A lost reply has no score, and counts as neither a fall nor a gain.
  zh: 这些对话里，只有一方缺了回复或评审结论。缺失的回复没有得分，既不算退步，也不算进步。
without:
  en: These lists leave out the scores and lapses by {judges}, which failed a judge check in one of these runs.
  zh: 以下列表不采用 {judges} 给出的得分和失误，因为它在其中一次运行里没有通过评审检查。
none:
  en: There is no such conversation.
  zh: 没有这样的对话。
more:
  en: Show all {count}
  zh: 显示全部 {count} 段
rest:
  en: "This file lists the first {count} of {total} {total|conversation|conversations}. This command gives more:"
  zh: 共 {total} 段对话，这个文件只列出前 {count} 段。用下面的命令可以看到更多：
rest_alone:
  en: "This file lists the first {count} of {total} {total|conversation|conversations}. This command gives every reply's score:"
  zh: 共 {total} 段对话，这个文件只列出前 {count} 段。用下面的命令可以取出每条回复的得分：
not_held:
  en: "This file had no room for these two conversations. These commands show them:"
  zh: 受文件大小所限，这两段对话没有收录。用下面的命令可以查看：
added:
  en: "{count} new {count|lapse|lapses}"
  zh: 新增 {count} 处失误
dropped:
  en: "{count} {count|lapse|lapses} gone"
  zh: 消除 {count} 处失误
baseline_lost:
  en: baseline lost {count} {count|reply|replies}
  zh: 基线缺失 {count} 条
candidate_lost:
  en: candidate lost {count} {count|reply|replies}
  zh: 候选版本缺失 {count} 条
user:
  en: User
  zh: 用户
round:
  en: Round {round}
  zh: 第 {round} 轮
score:
  en: "{score} of 5"
  zh: "{score} / 5"
lost_reply:
  en: "Lost: no reply"
  zh: 缺失：没有回复
lost_verdict:
  en: "Lost: a judge gave no verdict"
  zh: 缺失：评审没有给出结论
no_round:
  en: This version does not have this round.
  zh: 这个版本没有这一轮。
reasons:
  en: The judges' reasons
  zh: 评审理由
footer:
  en: Written by rolecall compare. The baseline is {baseline}, and the candidate is {candidate}.
  zh: 由 rolecall compare 生成。基线是 {baseline}，候选版本是 {candidate}。
