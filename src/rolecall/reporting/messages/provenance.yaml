# The last section: what fell short, the models, the fingerprints and the cost.
losses:
  en: What fell short
  zh: 未完成的部分
losses_how:
  en: Nothing missing becomes a score or an action. Replies that were cut off at the token limit were graded as they stood.
  zh: 缺失的结果不会被记成任何得分或操作。因 token 上限而被截断的回复按原样评分。
suite:
  en: Suite
  zh: 评测集
stage:
  en: Stage
  zh: 阶段
whose:
  en: Of
  zh: 模型
status:
  en: Status
  zh: 状态
example:
  en: Example
  zh: 示例
count:
  en: Count
  zh: 数量
judge_on:
  en: "{judge} on {model}"
  zh: "{judge} 评 {model}"
models:
  en: Models
  zh: 模型
models_how:
  en: As the config names them. Addresses, folders, prompts and parameters that may hold a secret are left out of this table.
  zh: 名称与配置文件一致。本表不列出地址、文件夹、提示词和可能含有密钥的参数。
name:
  en: Name
  zh: 名称
role:
  en: Role
  zh: 用途
model:
  en: Model
  zh: 模型
settings:
  en: Settings
  zh: 设置
role_model:
  en: model
  zh: 参评
role_generator:
  en: generator
  zh: 出题
role_judge:
  en: judge
  zh: 评审
own:
  en: own {setting}
  zh: 自定义 {setting}
yardstick:
  en: Yardstick
  zh: 评测标尺
yardstick_how:
  en: "Scores compare only between runs with the same fingerprint: a hash of the questions, personas, rubrics and judges, or of a replay's markets and prompts."
  zh: 只有指纹相同的运行，得分才能相互比较。指纹是题目、角色、评分标准和评审模型的哈希值；回放的指纹则取自行情和提示词。
fingerprint:
  en: Fingerprint
  zh: 指纹
form:
  en: Form
  zh: 形式
dialogue_form:
  en: "{language}, {rounds} {rounds|round|rounds}, {judges} {judges|judge|judges}"
  zh: "{language}，{rounds} 轮，{judges} 个评审"
recorded:
  en: recorded
  zh: 导入的记录
replayed:
  en: replayed
  zh: 回放
check_failed:
  en: "A data check failed on {table}:"
  zh: "{table} 表未通过数据检查："
check_rows:
  en: "{expectation} ({unexpected} of {checked} rows are not so)."
  zh: "{expectation}（{checked} 行中有 {unexpected} 行不符）。"
checks_passed:
  en: Every data check passed.
  zh: 数据检查全部通过。
min_coverage:
  en: Each model and task needs a coverage of {share}.
  zh: 每个模型在每项任务上的覆盖率须达到 {share}。
usage:
  en: Calls and cost
  zh: 调用与费用
usage_how:
  en: What this run paid for, over all its attempts. Reused replies came from the store, at no cost to this run.
  zh: 本次运行（含历次尝试）的付费调用。复用的回复取自已保存的结果，不计入本次费用。
calls:
  en: Calls
  zh: 调用次数
reused:
  en: Reused
  zh: 复用
input_tokens:
  en: Input tokens
  zh: 输入 token
output_tokens:
  en: Output tokens
  zh: 输出 token
cost:
  en: Cost
  zh: 费用
probe:
  en: probe
  zh: 连接测试
