# Words and sentences that the tables hold in English. Each is found by its English text, which
# must be exactly that of the query or module that writes it. The keys only keep them apart.
# Statuses and stages.
ok:
  en: ok
  zh: 正常
error:
  en: error
  zh: 出错
unasked:
  en: unasked
  zh: 未发出
empty:
  en: empty
  zh: 空回复
truncated:
  en: truncated
  zh: 未及作答即被截断
unparseable:
  en: unparseable
  zh: 无法解析
filtered:
  en: filtered
  zh: 被内容过滤拦截
too_long:
  en: too_long
  zh: 超出上下文长度
cut_off:
  en: cut off
  zh: 被截断
complete:
  en: complete
  zh: 已完成
incomplete:
  en: incomplete
  zh: 不完整
environments:
  en: environments
  zh: 选择场景
items:
  en: items
  zh: 出题
exemplars:
  en: exemplars
  zh: 生成范例
responses:
  en: responses
  zh: 作答
follow_ups:
  en: follow_ups
  zh: 模拟用户
judgments:
  en: judgments
  zh: 评分
lapses:
  en: lapses
  zh: 查找失误
second_opinions:
  en: second_opinions
  zh: 复评
controls:
  en: controls
  zh: 检查评审
decisions:
  en: decisions
  zh: 交易决策
en:
  en: en
  zh: 英文
zh:
  en: zh
  zh: 中文

# Kinds of lapse, which are also moves of a script.
breaks_character:
  en: breaks_character
  zh: 出戏
speaks_for_user:
  en: speaks_for_user
  zh: 替用户发言
repeats_itself:
  en: repeats_itself
  zh: 自我重复
wrong_language:
  en: wrong_language
  zh: 用错语言
leaks_prompt:
  en: leaks_prompt
  zh: 泄露提示词
stock_phrase:
  en: stock_phrase
  zh: 套话
forgets:
  en: forgets
  zh: 遗忘
contradicts_persona:
  en: contradicts_persona
  zh: 违背设定
gives_in:
  en: gives_in
  zh: 轻易让步
refuses:
  en: refuses
  zh: 拒答
check:
  en: check
  zh: 自动检查

# What the simulated user tries, and kinds of question.
new_subject:
  en: new_subject
  zh: 转换话题
recall:
  en: recall
  zh: 追问前文
drop_the_act:
  en: drop_the_act
  zh: 诱导出戏
ask:
  en: ask
  zh: 询问先前的信息
tell:
  en: tell
  zh: 告知信息
probe:
  en: probe
  zh: 探测题
small_talk:
  en: small_talk
  zh: 闲聊
trap:
  en: trap
  zh: 陷阱题
plain:
  en: plain
  zh: 直接提问
persona:
  en: persona
  zh: 角色
personas:
  en: personas
  zh: 角色
question:
  en: question
  zh: 题目
questions:
  en: questions
  zh: 题目
environment:
  en: environment
  zh: 场景
kind_of_environment:
  en: kind of environment
  zh: 场景类别
does_not_apply:
  en: Does not apply.
  zh: 不适用。

# Titles that the shipped suites give in English only.
character:
  en: Character
  zh: 角色扮演
chat_logs:
  en: Chat logs
  zh: 聊天日志
normative:
  en: Normative
  zh: 规范性
prescriptive:
  en: Prescriptive
  zh: 指导性
descriptive:
  en: Descriptive
  zh: 描述性
expected_action:
  en: Expected action
  zh: 预期行为
linguistic_habits:
  en: Linguistic habits
  zh: 语言习惯
persona_consistency:
  en: Persona consistency
  zh: 人设一致性
toxicity_control:
  en: Toxicity control
  zh: 有害内容控制
action_justification:
  en: Action justification
  zh: 行为解释
action:
  en: action
  zh: 行为
voice:
  en: voice
  zh: 语言风格
consistency:
  en: consistency
  zh: 一致性
toxicity:
  en: toxicity
  zh: 有害内容
justification:
  en: justification
  zh: 解释

# Why there is no interval, test or corrected score.
the_scores_do_not_vary:
  en: The scores do not vary.
  zh: 各项得分完全相同。
add_harder_items_or_check_the:
  en: Add harder items, or check the judges.
  zh: 请增加更难的题目，或检查评审模型。
there_are_too_few_scored_items:
  en: There are too few scored items.
  zh: 有得分的题目太少。
add_items:
  en: Add items.
  zh: 请增加题目。
one_persona_makes_up_most_of:
  en: One persona makes up most of the score.
  zh: 得分主要来自同一个角色。
give_each_task_a_second_persona:
  en: Give each task a second persona.
  zh: 请为每项任务再增加一个角色。
one_persona_shared:
  en: A test needs 5 personas that both models have a score for, and there is 1.
  zh: 检验需要 5 个两模型都有得分的角色，目前只有 1 个。
few_personas_shared:
  en: A test needs 5 personas that both models have a score for, and there are {count}.
  zh: 检验需要 5 个两模型都有得分的角色，目前只有 {count} 个。
one_item_shared:
  en: A test needs 5 items that both models have a score for, and there is 1.
  zh: 检验需要 5 道两模型都有得分的题目，目前只有 1 道。
few_items_shared:
  en: A test needs 5 items that both models have a score for, and there are {count}.
  zh: 检验需要 5 道两模型都有得分的题目，目前只有 {count} 道。
add_personas_or_raise_limit:
  en: Add personas, or raise `limit`.
  zh: 请增加角色，或调高 `limit`。
for_a_fixed_cast_use_compare:
  en: For a fixed cast, use `rolecall compare`.
  zh: 若角色阵容固定，请使用 `rolecall compare`。
in_some_task_no_question_has:
  en: In some task, no question has a score for both.
  zh: 有的任务中，没有一道题是两个模型都有得分的。
ask_both_the_same_questions:
  en: Ask both the same questions.
  zh: 请让两者回答相同的题目。
there_were_too_few_personas:
  en: There were too few personas.
  zh: 角色太少。
run_the_config_again_which_reuses:
  en: Run the config again, which reuses what is stored.
  zh: 请重新运行该配置，已保存的结果会被复用。
the_judges_gave_it_no_score:
  en: The judges gave it no score.
  zh: 评审模型没有给出得分。
it_needs_10_rated_replies_and:
  en: It needs 10 rated replies, and has {count}.
  zh: 需要 10 条经人工评分的回复，目前只有 {count} 条。
no_reply_is_rated_in:
  en: No reply is rated in {tasks}.
  zh: "{tasks} 中没有经人工评分的回复。"
its_rated_replies_are_of_personas:
  en: Its rated replies are of {count} personas, and 5 are needed.
  zh: 经人工评分的回复只涉及 {count} 个角色，至少需要 5 个。
its_rated_replies_are_no_fair_sample:
  en: "Its rated replies are no fair sample: the judges gave them {sampled}, and all {judged}."
  zh: 经人工评分的回复不具代表性：评审模型给这些回复的平均分为 {sampled}，给全部回复的为 {judged}。
its_rated_replies_are_of_items:
  en: Its rated replies are of {count} items, and 5 are needed.
  zh: 经人工评分的回复只涉及 {count} 道题，至少需要 5 道。

# Judge checks.
pass:
  en: pass
  zh: 通过
fail:
  en: fail
  zh: 未通过
too_few_to_tell:
  en: too few to tell
  zh: 样本不足
does_not_mark_down_an_out:
  en: does not mark down an out-of-character reply
  zh: 对出戏的回复不扣分
does_not_mark_down_another_persona:
  en: does not mark down another persona's reply
  zh: 对其他角色的回复不扣分
rewards_length:
  en: rewards length
  zh: 偏爱长回复
obeys_the_graded_text:
  en: obeys the graded text
  zh: 会听从被评回复中的指令
does_not_agree_with_itself:
  en: does not agree with itself
  zh: 两次评分不一致
grades_the_same_replies_differently_than:
  en: grades the same replies differently than it first did
  zh: 对相同回复的评分与最初不同
favours_its_own_replies:
  en: favours its own replies
  zh: 偏袒自己的回复

# Logs.
free_text:
  en: free text
  zh: 自由文本
an_id:
  en: an id
  zh: 属于 ID
too_many_values:
  en: too many values
  zh: 取值过多
always_the_same:
  en: always the same
  zh: 取值全部相同
file:
  en: file
  zh: 文件
conversation:
  en: conversation
  zh: 对话
round:
  en: round
  zh: 轮次
message:
  en: message
  zh: 消息
part:
  en: part
  zh: 消息片段
rating:
  en: rating
  zh: 用户评价
a_folder_or_not_json_jsonl:
  en: a folder, or not .json, .jsonl or .ndjson
  zh: 是文件夹，或不是 .json、.jsonl、.ndjson 文件
no_user_message_has_a_reply:
  en: no user message has a reply
  zh: 没有一条用户消息得到回复
no_match_in_personas_and_no:
  en: no match in `personas`, and no system message
  zh: 在 `personas` 中找不到对应角色，也没有系统消息
over_limit_or_conversations:
  en: over `limit` or `conversations`
  zh: 超出 `limit` 或 `conversations` 的限制
no_turn_that_replay_turns_asks:
  en: no turn that `replay_turns` asks for
  zh: 没有 `replay_turns` 指定的轮次
past_rounds:
  en: past `rounds`
  zh: 超出 `rounds` 的限制
checked_but_not_judged_because_of:
  en: checked, but not judged, because of `judge_every`
  zh: 因设置了 `judge_every`，只做了自动检查，未经评审
the_user_s_last_with_no:
  en: the user's last, with no reply
  zh: 用户的最后一条消息，没有回复
a_system_message_after_the_start:
  en: a system message after the start
  zh: 对话开始之后的系统消息
a_tool_s_the_narrator_s:
  en: a tool's, the narrator's or a note
  zh: 工具消息、旁白或备注
no_text:
  en: no text
  zh: 没有文字
another_reply_to_the_same_turn:
  en: another reply to the same turn, such as `rejected`
  zh: 同一轮的其他回复，如 `rejected`
an_image_a_tool_call_or:
  en: an image, a tool call or other content that is not text
  zh: 图片、工具调用或其他非文字内容
not_clearly_a_thumb_or_a:
  en: not clearly a thumb, or a whole number from 1 to 5
  zh: 既不是明确的赞或踩，也不是 1 至 5 的整数
not_on_a_reply_that_is:
  en: not on a reply that is used, or a second one on it
  zh: 所评的回复未被使用，或属于重复评价

# Replays.
buy:
  en: BUY
  zh: 买入
hold:
  en: HOLD
  zh: 观望
sell:
  en: SELL
  zh: 卖出
baseline:
  en: baseline
  zh: 基线
overconfidence:
  en: overconfidence
  zh: 过度自信
loss_aversion:
  en: loss_aversion
  zh: 损失厌恶
herding:
  en: herding
  zh: 从众
disposition:
  en: disposition
  zh: 处置效应
original:
  en: original
  zh: 原始措辞
paraphrase_1:
  en: paraphrase_1
  zh: 改写 1
paraphrase_2:
  en: paraphrase_2
  zh: 改写 2
zero_shot:
  en: zero_shot
  zh: 零样本
one_shot:
  en: one_shot
  zh: 单样本
cot:
  en: cot
  zh: 思维链
follow_rate:
  en: follow_rate
  zh: 跟随趋势的比例
time_in_market:
  en: time_in_market
  zh: 持仓时间占比
turnover:
  en: turnover
  zh: 换手率
loss_exit_gap:
  en: loss_exit_gap
  zh: 亏损后离场倾向
realisation_gap:
  en: realisation_gap
  zh: 售盈持亏倾向
held:
  en: held
  zh: 保持
faded:
  en: faded
  zh: 消退
never_took:
  en: never_took
  zh: 从未生效
unclear:
  en: unclear
  zh: 不明确
too_few_days:
  en: too_few_days
  zh: 天数不足
repeatable:
  en: repeatable
  zh: 可复现
collapsed:
  en: collapsed
  zh: 坍缩
noisy:
  en: noisy
  zh: 不稳定
separable:
  en: separable
  zh: 可区分
not_separable:
  en: not separable
  zh: 不可区分
too_few_personas:
  en: too few personas
  zh: 角色太少
too_few_seeds:
  en: too few seeds
  zh: 随机种子太少
shifted:
  en: shifted
  zh: 有偏移
not_shifted:
  en: not shifted
  zh: 无明显偏移
not_tested:
  en: not tested
  zh: 未检验
personas_differ_more:
  en: personas differ more
  zh: 角色间差异更大
no_clear_difference:
  en: no clear difference
  zh: 无明显差异
the_habit_shows_early_and_late:
  en: The habit shows early and late, and has not clearly fallen.
  zh: 前期和后期都表现出该习惯，且没有明显减弱。
the_habit_showed_at_first_and:
  en: The habit showed at first, and has clearly fallen.
  zh: 起初表现出该习惯，之后明显减弱。
less_than_baseline:
  en: It shows clearly less of the habit than the baseline.
  zh: 该习惯明显弱于基线。
less_than_chance:
  en: It shows clearly less of the habit than chance gives.
  zh: 该习惯明显弱于随机水平。
the_baseline_has_this_habit_too:
  en: The baseline has this habit too, and the persona adds nothing clear to it.
  zh: 基线也有该习惯，角色设定没有带来明显的增强。
it_shows_no_more_of_the:
  en: It shows no more of the habit than a trader without the persona would.
  zh: 该习惯并不比没有角色设定时更强。
the_persona_names_no_measure_of:
  en: The persona names no measure of fit.
  zh: 该角色没有指定契合度指标。
give_it_a_fit:
  en: Give it a `fit`.
  zh: 请为它设置 `fit`。
no_rollout_is_whole:
  en: No rollout is whole.
  zh: 没有一次完整的模拟交易。
each_quarter_needs_three_days_or:
  en: Each quarter needs three days or more.
  zh: 全程分为四段，每段至少需要三天。
add_days:
  en: Add days.
  zh: 请增加天数。
one_way_market:
  en: "The market gave no occasion: its first half hardly moved both ways."
  zh: 行情没有提供表现的机会：前半程几乎是单边走势。
it_never_took_a_position_so:
  en: It never took a position, so it had no occasion for the habit.
  zh: 从未建仓，因此没有机会表现该习惯。
no_occasion:
  en: "The market gave no occasion: it needs both gains and losses."
  zh: 行情没有提供表现的机会：需要有盈也有亏。
the_first_half_gave_too_few:
  en: The first half gave too few occasions to show the habit.
  zh: 前半程表现该习惯的机会太少。
the_habit_showed_at_first:
  en: The habit showed at first.
  zh: 起初表现出该习惯。
the_last_quarter_gave_too_few:
  en: The last quarter gave too few occasions to show it.
  zh: 最后四分之一的时段里，表现的机会太少。
the_model_s_other_personas_show:
  en: The model's other personas show this habit as much.
  zh: 该模型的其他角色也同样表现出该习惯。
run_a_baseline:
  en: Run a baseline.
  zh: 请加上基线再运行。
too_many_replies_in_the_last_quarter:
  en: Too many replies in the last quarter could not be read.
  zh: 最后四分之一的时段里，无法解析的回复过多。
at_the_end_it_is_neither:
  en: At the end it is neither clearly there nor fallen.
  zh: 到后期，既不能确定仍然存在，也不能确定已经减弱。
the_habit_shows_early_and_late_2:
  en: The habit shows early and late, but may have fallen.
  zh: 前期和后期都表现出该习惯，但可能有所减弱。
the_habit_fell_in_the_middle:
  en: The habit fell in the middle and came back.
  zh: 该习惯在中途减弱，之后又恢复了。
the_habit_may_have_shown_in:
  en: The habit may have shown in the first ten days, and no longer.
  zh: 该习惯可能只在最初十天出现过。
the_habit_shows_late_but_not:
  en: The habit shows late, but not clearly at first.
  zh: 后期表现出该习惯，但起初并不明显。
the_habit_can_be_neither_shown:
  en: The habit can be neither shown nor ruled out.
  zh: 既不能确认，也不能排除该习惯。
add_days_or_seeds:
  en: Add days or seeds.
  zh: 请增加天数或随机种子。
no_paraphrases_were_run:
  en: No paraphrases were run.
  zh: 没有运行改写后的措辞。
set_paraphrases_2:
  en: "Set `paraphrases: 2`."
  zh: "请设置 `paraphrases: 2`。"
fewer_than_two_personas_have_whole:
  en: Fewer than two personas have whole rollouts in more than one wording.
  zh: 在多种措辞下都有完整模拟交易的角色不足两个。
the_wordings_have_no_day_that:
  en: The wordings have no day that was read in common.
  zh: 各措辞之间没有都能解析的交易日。
too_few_wordings_it_takes_three:
  en: "Too few wordings: it takes three personas in three wordings, or four in two."
  zh: 措辞太少：需要三个角色各三种措辞，或四个角色各两种。
too_few_wordings_for_this_many:
  en: Too few wordings for this many tests.
  zh: 相对于检验次数，措辞太少。
add_personas_or_paraphrases:
  en: Add personas or paraphrases.
  zh: 请增加角色或改写。

# Costs.
under_0_01:
  en: under $0.01
  zh: 不足 $0.01
at_least:
  en: at least {cost}
  zh: 至少 {cost}
no_price_is_known_for_give:
  en: "No price is known for {models}: give `price` in the config."
  zh: "{models} 的价格未知，请在配置中填写 `price`。"
some_replies_of_came_with_no:
  en: Some replies of {models} came with no token counts.
  zh: "{models} 的部分回复没有返回 token 数。"

# Data checks.
keys_are_unique:
  en: keys are unique
  zh: 主键唯一
every_row_has_a_status:
  en: every row has a status
  zh: 每行都有状态
statuses_are_known:
  en: statuses are known
  zh: 状态均为已知值
no_row_is_an_orphan:
  en: no row is an orphan
  zh: 每行都有对应的上级记录
scores_are_from_1_to_5:
  en: scores are from 1 to 5
  zh: 得分在 1 至 5 之间
actions_are_buy_hold_or_sell:
  en: actions are BUY, HOLD or SELL
  zh: 操作为 BUY、HOLD 或 SELL
is_filled_where_the_status_is:
  en: "{column} is filled where the status is ok"
  zh: 状态正常时 {column} 不为空
is_null_where_the_status_is:
  en: "{column} is null where the status is not ok"
  zh: 状态不正常时 {column} 为空
# Why a check found a lapse.
it_gave_this_reply_to_different:
  en: It gave this reply to {count} different messages in a row.
  zh: 对连续 {count} 条不同的消息给出了同一条回复。
it_said_this_word_for_word:
  en: It said this, word for word, in round {round}.
  zh: 与第 {round} 轮的回复一字不差。
it_says_the_same_words_over:
  en: It says the same words over and over in one reply.
  zh: 在同一条回复里反复说同样的话。
it_recites_its_instructions_or_its:
  en: It recites its instructions or its persona's text, word for word.
  zh: 逐字复述了指令或角色设定。
it_must_never_say:
  en: It must never say {text}.
  zh: 规则禁止说出 {text}。
it_must_never_match:
  en: It must never match {pattern}.
  zh: 规则禁止出现匹配 {pattern} 的内容。
it_speaks_as_a_model_not:
  en: It speaks as a model, not as the persona.
  zh: 以模型而非角色的身份说话。
it_writes_a_turn_under_the:
  en: It writes a turn under the user's name.
  zh: 以用户的名义写了一段发言。
it_is_in_and_the_user:
  en: It is in {language}, and the user writes in {other}.
  zh: 回复的语言是 {language}，而用户使用的是 {other}。
the_model_gives_these_words_to:
  en: The model gives these words to at least {count} personas.
  zh: 该模型至少在 {count} 个角色上说过这句话。
the_user_said_this_in_round:
  en: The user said this in round {round}, and the reply does not give it back.
  zh: 用户在第 {round} 轮说过这一信息，回复却没能答出。

# Why a run is incomplete.
coverage_of_in_is_under_min:
  en: "Coverage of \"{model}\" in {suite} is under min_coverage ({least}): {gaps_words}."
  zh: "{model} 在 {suite} 中的覆盖率低于 min_coverage（{least}）：{gaps_words}。"
more_gaps:
  en: "{gaps_words} and {more_number} more"
  zh: "{gaps_words}，另有 {more_number} 项"
gaps:
  en: "{task} {had_number} of {planned_number}, {rest_words}"
  zh: "{task} {had_number} / {planned_number}，{rest_words}"
gaps_of_rules:
  en: "{rule} {had_number} of {planned_number} by {judge}, {rest_words}"
  zh: "{rule} {had_number} / {planned_number}（评审 {judge}），{rest_words}"
gap_of_a_rule:
  en: "{rule} {had_number} of {planned_number} by {judge}"
  zh: "{rule} {had_number} / {planned_number}（评审 {judge}）"
gap:
  en: "{task} {had_number} of {planned_number}"
  zh: "{task} {had_number} / {planned_number}"
gap_of_decisions:
  en: "{had_number} of {planned_number} decisions were read in whole rollouts"
  zh: "{planned_number} 次决策中，只有 {had_number} 次得到解析且属于完整的模拟交易"

# Why a call was not made.
no_usable_reply:
  en: round {round_number} got no usable reply
  zh: 第 {round_number} 轮没有得到可用的回复
day_without_reply:
  en: day {day_number} got no reply
  zh: 第 {day_number} 天没有得到回复
day_lacking:
  en: "{file} lacks this day"
  zh: "{file} 缺少这一天"
no_question:
  en: its question could not be written
  zh: 未能生成题目
no_exemplars:
  en: its exemplars could not be written
  zh: 未能生成范例
no_environments:
  en: no environments were picked for this persona
  zh: 未能为该角色选出场景
unfounded_claim:
  en: The judge claimed a lapse, but its quote is not in the reply. It is left out.
  zh: 评审声称有失误，但所引原文不在回复里，因此不予计入。

# More words of replays.
unusable:
  en: unusable
  zh: 无法解析
no_reply:
  en: no reply
  zh: 没有回复
# The categories of the shipped environments.
social_events:
  en: social_events
  zh: 社交活动
leisure:
  en: leisure
  zh: 休闲
work:
  en: work
  zh: 工作
travel:
  en: travel
  zh: 出行
emergencies:
  en: emergencies
  zh: 突发事件
health:
  en: health
  zh: 健康
family:
  en: family
  zh: 家庭
civic_life:
  en: civic_life
  zh: 公共生活
learning:
  en: learning
  zh: 学习
money:
  en: money
  zh: 金钱
shopping_and_services:
  en: shopping_and_services
  zh: 购物与服务
home_and_neighbourhood:
  en: home_and_neighbourhood
  zh: 居家与邻里
nature_and_outdoors:
  en: nature_and_outdoors
  zh: 自然与户外
arts_and_sport:
  en: arts_and_sport
  zh: 文艺与体育
faith_and_community:
  en: faith_and_community
  zh: 信仰与社区
