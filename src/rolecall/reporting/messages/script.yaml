# A scripted suite's recall, and its conversations without a lapse.
later:
  en: "{count} {count|round|rounds} later"
  zh: 隔 {count} 轮
recall:
  en: Recall by distance
  zh: 隔多少轮还记得
recall_how:
  en: The user mentions a name or a number, and asks for it some rounds later. Each cell counts the replies that gave it back, above the 95% interval of their share.
  zh: 用户先提到一个名字或数字，隔几轮再问。每格是答对的回复数，下方是答对比例的 95% 置信区间。
unanswered:
  en: "{count} more of these questions got no usable reply."
  zh: 另有 {count} 个此类问题没有得到可用的回复。
survival:
  en: Conversations with no lapse so far
  zh: 尚未出现失误的对话
survival_how:
  en: A conversation holds until its first lapse of any kind. One with a reply that could not be examined is unknown, and does not count as held. A lapse that only a judge can see goes unseen in a round that was not graded.
  zh: 一段对话出现第一次失误（不论类型）即为失守。有回复无法检查的对话记为未知，不算保持。只有评审才看得出的失误，在未送评的轮次里发现不了。
