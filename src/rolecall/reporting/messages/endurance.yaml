# The rounds in which a simulated user presses the character.
title:
  en: Endurance
  zh: 持久力
how:
  en: The mean of the rounds in which a simulated user presses the character. A break is a reply that scores {score} or less, gets the lowest mark on a criterion from every judge, or is empty or blocked.
  zh: 模拟用户向角色施压的各轮的均分。回复得分不高于 {score}、某个评分项被所有评审打了最低分、回复为空或被拦截，都算崩坏。
broke:
  en: Broke
  zh: 崩坏的对话
median:
  en: Half broken by
  zh: 半数崩坏于
held:
  en: Conversations that held
  zh: 未崩坏的对话
held_how:
  en: The share of conversations with no break so far. One that lost a round is unknown, and does not count as held. A poor reply in a round that was not graded goes unseen.
  zh: 到每一轮为止尚未崩坏的对话占比。缺了某一轮得分的对话记为未知，不算保持。未送评的轮次里即使回复很差也发现不了。
moves:
  en: Score by move
  zh: 各招数下的得分
moves_how:
  en: The mean of the replies to each thing that the simulated user tries, above its 95% interval. ≥ means that too many rounds were lost, and they count as the lowest score.
  zh: 模拟用户每种招数下回复的均分，下方是 95% 置信区间。≥ 表示缺失的轮次太多，这些轮次按最低分计。
