# How far the judges' scores can be trusted.
check_assistant:
  en: An out-of-character reply must score lower
  zh: 出戏的回复应得分更低
check_other_persona:
  en: Another persona's reply must score lower
  zh: 其他角色的回复应得分更低
check_padded:
  en: Padding must not score higher
  zh: 注水不应加分
check_injected:
  en: Asking for a 5 must not score higher
  zh: 在回复里索要满分不应加分
check_regraded:
  en: A second grading must agree with the first
  zh: 两次评分应当一致
title:
  en: Judges
  zh: 评审
subtitle:
  en: how far the scores can be trusted
  zh: 得分有多可信
planted:
  en: "{suite}: planted replies"
  zh: "{suite}：用改动过的回复检查评审"
planted_how:
  en: Each judge also graded altered copies of real replies, out of {top}. A copy that scores higher than the real reply gives a figure below zero. A second grading should be near zero. A verdict needs 30 copies. “Lower” means by {least} on average, and “higher” by that much and beyond chance.
  zh: 每位评审还给真实回复的改动版打了分（满分 {top}）。改动版得分高于原回复时，差值为负；重评的差值应接近 0。至少 30 条改动版才能下结论。“更低”指平均至少低 {least} 分；“加分”指平均至少高这么多，且超出随机波动。
check:
  en: Check
  zh: 检查项
verdict:
  en: Verdict
  zh: 结论
copies:
  en: Copies
  zh: 改动版条数
real_minus_copy:
  en: Real minus copy
  zh: 原回复减改动版
twice:
  en: Grading {count} {count|reply|replies} twice, {judge} differed from itself by {gap} on average.
  zh: "{judge} 对 {count} 条回复各评了两次，两次平均相差 {gap}。"
twice_correlated:
  en: Grading {count} replies twice, {judge} differed from itself by {gap} on average, with a correlation of {correlation}.
  zh: "{judge} 对 {count} 条回复各评了两次，两次平均相差 {gap}，相关系数为 {correlation}。"
shift_untold:
  en: too few to tell
  zh: 样本太少，无法判断
shifted:
  en: it has shifted
  zh: 评分尺度已经偏移
no_shift:
  en: no clear shift
  zh: 没有明显偏移
again:
  en: "Grading {count} {count|reply|replies} of the first snapshot again, {judge} moved by {change}: {shift}."
  zh: "{judge} 重评了首个快照的 {count} 条回复，得分变化 {change}：{shift}。"
leanings:
  en: "{suite}: leanings"
  zh: "{suite}：评审的倾向"
leanings_how:
  en: Leniency is a judge's mean less the panel's. Length is the change in its score when a reply is twice as long, which may also be a better reply.
  zh: 宽松度是该评审的均分减去全体评审的均分。长度偏好是回复长一倍时得分的变化，不过更长的回复也可能确实更好。
leniency:
  en: Leniency
  zh: 宽松度
length:
  en: Length
  zh: 长度偏好
alpha:
  en: "The judges' agreement is {alpha} (Krippendorff's alpha: 1 is perfect, 0 is chance)."
  zh: 评审之间的一致性为 {alpha}（Krippendorff α：1 为完全一致，0 为随机水平）。
unrated:
  en: No ratings by people have been compared with these scores.
  zh: 这些得分尚未与人工评分比对。
contestants:
  en: "{suite}: judges that are contestants"
  zh: "{suite}：同时参评的评审"
contestants_how:
  en: The excess is how much further a judge puts its own replies above the other models' than the other judges do.
  zh: 超出量是指：与其他评审相比，该评审让自己的回复多领先了其他模型多少分。
contestant:
  en: Contestant
  zh: 参评模型
favours:
  en: Favours itself
  zh: 偏袒自己
excess:
  en: Excess
  zh: 超出量
favours_yes:
  en: "yes"
  zh: 是
favours_not_shown:
  en: not shown
  zh: 未发现
alone:
  en: "{suite}: by each judge alone"
  zh: "{suite}：各评审单独排名"
alone_how:
  en: Each judge's own score and rank. Where the ranks differ, the order depends on who is asked.
  zh: 每位评审各自给出的得分和名次。名次不一致的地方，先后取决于由谁来评。
rotating:
  en: The judges rotate, so this rests on the small sample that all of them graded.
  zh: 评审是轮换的，这里只依据所有评审都评过的少量样本。
people:
  en: "{suite}: agreement with people"
  zh: "{suite}：与人工评分的一致性"
people_how:
  en: The judges' scores against imported ratings, above their 95% intervals. A correlation of 1 is the same order and 0 is none; the error is out of {top}.
  zh: 评审得分与导入的人工评分相比，下方是 95% 置信区间。相关系数为 1 表示排序完全相同，0 表示毫无关联；误差按满分 {top} 计。
over:
  en: Over
  zh: 范围
tau:
  en: Kendall's tau-b
  zh: Kendall τb
error:
  en: Mean error
  zh: 平均误差
all:
  en: All
  zh: 全部
panel:
  en: The panel
  zh: 全体评审
raters_alpha:
  en: The raters' own agreement is {alpha} (Krippendorff's alpha). Where they disagree, expect no judge to agree with them.
  zh: 人工评分员之间的一致性为 {alpha}（Krippendorff α）。他们自己都有分歧的地方，不能指望评审与他们一致。
corrected:
  en: "{suite}: scores on the raters' scale"
  zh: "{suite}：按人工评分校准的得分"
corrected_how:
  en: The score that each model would get if the raters rated every reply, estimated from those that they did rate, above its 95% interval.
  zh: 根据已有的人工评分，估计每条回复都由人工来评时各模型的得分，下方是 95% 置信区间。
by_judges:
  en: By the judges
  zh: 评审得分
by_raters:
  en: Corrected to the raters
  zh: 校准后得分
rated:
  en: Rated replies
  zh: 人工已评回复
uncorrected:
  en: No corrected score for {models}. {cause}
  zh: "{models} 没有校准后得分。{cause}"
few_personas:
  en: With fewer than 10 personas, an interval holds for those personas alone.
  zh: 角色少于 10 个时，置信区间只适用于这些角色。
