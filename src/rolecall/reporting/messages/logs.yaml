# Logs split by their metadata, and what was left out of them.
title:
  en: By attribute
  zh: 按属性拆分
how:
  en: The conversations are split by the metadata in their logs, the worst value first. Groups also differ in their users and characters, so a gap does not show its cause.
  zh: 按日志里的元数据给对话分组，最差的排在最前。各组的用户和角色也不相同，所以有差距并不等于找到了原因。
lapsed:
  en: Replies with a lapse
  zh: 有失误的回复
value:
  en: Value
  zh: 取值
conversations:
  en: Conversations
  zh: 对话数
missing:
  en: "{count} {count|conversation has|conversations have} no {attribute}."
  zh: 有 {count} 段对话没有 {attribute} 属性。
skipped_one:
  en: "{attribute} ({cause})"
  zh: "{attribute}（{cause}）"
skipped:
  en: "Results are not split by: {attributes}."
  zh: 未按这些属性拆分：{attributes}。
left_out:
  en: Left out of the logs
  zh: 日志中未采用的部分
left_out_how:
  en: No score on this page takes these in.
  zh: 本页的得分都不包含这些内容。
source:
  en: Logs
  zh: 日志
unit:
  en: What
  zh: 内容
cause:
  en: Why
  zh: 原因
count:
  en: Count
  zh: 数量
