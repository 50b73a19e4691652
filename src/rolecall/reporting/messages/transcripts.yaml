# The transcripts' dialog.
title:
  en: Transcripts
  zh: 对话记录
close:
  en: Close
  zh: 关闭
to_list:
  en: Back to the list
  zh: 返回列表
filters:
  en: Filters
  zh: 筛选
filter_suite:
  en: Suite
  zh: 评测集
filter_model:
  en: Model
  zh: 模型
filter_task:
  en: Task
  zh: 任务
filter_persona:
  en: Persona
  zh: 角色
filter_round:
  en: Round
  zh: 轮次
filter_show:
  en: Replies
  zh: 回复范围
filter_kind:
  en: Lapse
  zh: 失误类型
all:
  en: All
  zh: 全部
dimension:
  en: "{title}: all tasks"
  zh: "{title}：全部任务"
any_kind:
  en: Any lapse
  zh: 有任何失误
show_counted:
  en: In the score
  zh: 计入得分的
show_unscored:
  en: Unscored
  zh: 未评分的
show_refused:
  en: Refusals
  zh: 拒答
show_trap:
  en: Traps
  zh: 陷阱题
show_plain:
  en: Plain facts
  zh: 普通事实题
order:
  en: Order
  zh: 排序
worst_first:
  en: Worst first
  zh: 最差的在前
best_first:
  en: Best first
  zh: 最好的在前
search:
  en: Search
  zh: 搜索
search_hint:
  en: Words, or "a phrase"
  zh: 多个词用空格分开，整句加引号
within:
  en: Look in
  zh: 查找范围
within_all:
  en: All texts
  zh: 全部文本
within_replies:
  en: Replies only
  zh: 仅回复
sample:
  en: "This is a sample: the file holds {count} of {total} conversations. For each model and task, they are those with lapses, the worst, some in a seeded random order, and some that are unscored. So they read worse than the figures, which count every reply."
  zh: 这里只是样本：文件收录了 {total} 段对话中的 {count} 段。每个模型、每项任务都选了有失误的、得分最低的、按固定种子随机抽到的和一些未评分的对话，所以读起来比统计结果差；统计结果计入了全部回复。
sample_excerpts:
  en: From {count} more it holds only replies with a lapse, so that every rate opens an example.
  zh: 另有 {count} 段对话只收录了有失误的回复，这样每个失误率都能点开看到例子。
command:
  en: The command that gives all of these replies in full
  zh: 用命令取出全部符合条件的完整回复
found:
  en: "{count} {count|reply|replies}"
  zh: "{count} 条回复"
found_in_sample:
  en: "{count} {count|reply|replies} in the sample"
  zh: 样本中有 {count} 条回复
more:
  en: Show more
  zh: 显示更多
missing:
  en: This file does not hold the conversation {item}.
  zh: 这个文件没有收录对话 {item}。
excerpt:
  en: The rest of this conversation, and the judges' marks, are not in this file.
  zh: 这段对话的其余部分和评审意见未收录在文件里。
whole:
  en: Open the whole conversation
  zh: 查看整段对话
so_far:
  en: The conversation so far
  zh: 此前的对话
marks:
  en: The judges' marks
  zh: 评审意见
persona:
  en: Persona
  zh: 角色设定
scene:
  en: Scene
  zh: 场景
question:
  en: Question
  zh: 提问
question_of:
  en: Question {round}
  zh: 第 {round} 轮提问
reference:
  en: Reference
  zh: 参考答案
reply:
  en: Reply
  zh: 回复
reply_of:
  en: Reply {round}
  zh: 第 {round} 轮回复
no_reply:
  en: No reply
  zh: 没有回复
cut:
  en: "[… {count} more characters]"
  zh: "[……此处略去 {count} 字]"
score:
  en: "{score} of {top}"
  zh: "{score} / {top}"
unscored:
  en: Unscored
  zh: 未评分
round:
  en: round {round}
  zh: 第 {round} 轮
logged:
  en: from the log
  zh: 来自日志
ungraded:
  en: not sent to the judges
  zh: 未送评审
uncounted:
  en: not in the suite's score
  zh: 不计入评测集得分
cut_off:
  en: cut off at the token limit
  zh: 达到 token 上限，被截断
by_check:
  en: found by a check
  zh: 由自动检查发现
by_judge:
  en: found by the judge {judge}
  zh: 由评审模型 {judge} 发现
lacks:
  en: The reply lacks
  zh: 回复漏掉了
said_in:
  en: "Said in round {round}:"
  zh: 第 {round} 轮说过：
apart:
  en: not in the score
  zh: 不计入得分
idle:
  en: does not apply
  zh: 不适用
refused:
  en: refused the role
  zh: 拒绝扮演
expected:
  en: "Expected:"
  zh: 预期：
