# The frame of the page, and words that every section uses.
comma:
  en: ", "
  zh: 、
range:
  en: "{low} to {high}"
  zh: "{low} 至 {high}"
space:
  en: " "
  zh: ""
unknown:
  en: unknown
  zh: 未知
sections:
  en: Sections
  zh: 目录
overview:
  en: Overview
  zh: 概览
judges:
  en: Judges
  zh: 评审
history:
  en: History
  zh: 历史
run:
  en: The run
  zh: 运行详情
transcripts:
  en: Transcripts
  zh: 对话记录
no_script:
  en: Charts and transcripts need JavaScript. The tables do not.
  zh: 图表和对话记录需要启用 JavaScript，表格不受影响。
scale:
  en: scores from {low} to {high}
  zh: "{low} 至 {high} 分"
footer:
  en: Made by Rolecall {version}. This file works offline and sends nothing. Its charts are drawn by Vega, Vega-Lite and Vega-Embed (© University of Washington Interactive Data Lab, BSD 3-Clause licence).
  zh: 由 Rolecall {version} 生成。本文件可离线使用，不会发送任何数据。图表由 Vega、Vega-Lite 和 Vega-Embed 绘制（© 华盛顿大学交互数据实验室，BSD 3-Clause 许可证）。

# What the file holds.
holds_texts:
  en: This file holds personas, questions, replies and judges' reasons.
  zh: 本文件包含角色设定、题目、回复和评审理由。
holds_logs:
  en: From the logs, it also holds system prompts, users' messages, metadata and ids.
  zh: 还包含日志中的系统提示词、用户消息、元数据和 ID。
holds_traders:
  en: This file holds traders' names and actions, and providers' errors.
  zh: 本文件包含交易角色的名称、操作，以及服务商的报错信息。
to_publish:
  en: "For one to publish: {command}"
  zh: 如需公开发布，请运行 {command}
scores_only:
  en: Scores only. Questions, replies, personas' texts, quotes, reasons, errors and logs' metadata are left out, and your personas and rules are numbered.
  zh: 仅含得分。题目、回复、角色设定、原文、理由、报错信息和日志元数据均已略去，自定义的角色和规则以编号代替。
problems_left_out:
  en: The causes are in the full report, as they may quote private text.
  zh: 具体原因可能引用非公开内容，请查看完整报告。
numbered_persona:
  en: Persona {number}
  zh: 角色 {number}
numbered_trader:
  en: Trader {number}
  zh: 交易角色 {number}
numbered_item:
  en: Item {number}
  zh: 题目 {number}
numbered_logs:
  en: Logs {number}
  zh: 日志 {number}
numbered_rule:
  en: Rule {number}
  zh: 规则 {number}
