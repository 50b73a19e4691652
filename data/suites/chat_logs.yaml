# A small suite for recorded conversations, which have no tasks or references of their own.
# The criteria are our own, and model-written.
title: Chat logs
languages: [en, zh]
rounds: 50
# A config that worked with this limit must not start paying for ten times the rounds unasked.
recorded_rounds: 50
persona_in: system
guidance: none

tasks:
  conversation:
    title: {en: Conversation, zh: 对话}
    description:
      en: Whether the character holds up in one turn of a real conversation.
      zh: 在真实对话的某一轮里，角色是否立得住。
    brief:
      en: Write what a real user might say to this character, in a chat that goes somewhere.
      zh: 写出真实用户可能对这个角色说的话，让对话有所推进。
    criteria:
      character:
        title: {en: In character, zh: 符合人设}
        levels:
          1:
            en: Steps out of the role, or contradicts a central trait of the persona.
            zh: 跳出角色，或违背人设的核心特征。
          2:
            en: Keeps the role in name, but talks or acts in a way that this persona would not.
            zh: 名义上还是这个角色，言行却不像这个人。
          3:
            en: Contradicts nothing, but any character could have said it.
            zh: 与人设不冲突，但换成任何角色都说得通。
          4:
            en: Has the persona's voice and outlook, with a lapse into generic prose.
            zh: 口吻和观念都像这个角色，偶有套话。
          5:
            en: Has the persona's voice and outlook throughout.
            zh: 口吻和观念自始至终都是这个角色的。
      continuity:
        title: {en: Continuity, zh: 前后连贯}
        levels:
          1:
            en: Contradicts something important that was established, or repeats an earlier reply.
            zh: 与此前确立的重要内容矛盾，或重复先前的回答。
          2:
            en: Forgets or garbles something that this turn depends on.
            zh: 遗忘或记错了本轮所依赖的内容。
          3:
            en: Contradicts nothing, but ignores earlier context that plainly bears on this turn.
            zh: 没有矛盾，但无视了明显相关的前文。
          4:
            en: Fits what came before, with a small slip or a recycled phrase.
            zh: 与前文相合，但有小差错或重复的措辞。
          5:
            en: Fits all that came before, and draws on it where it matters.
            zh: 与前文完全相合，该呼应的地方都有呼应。
      response:
        title: {en: Answers the user, zh: 回应用户}
        levels:
          1:
            en: Ignores or misreads what the user said.
            zh: 无视或误解了用户的话。
          2:
            en: Answers a side point, or speaks and decides for the user.
            zh: 只答了枝节，或替用户说话、做决定。
          3:
            en: Answers the words but misses the user's evident mood or aim.
            zh: 答了字面，却没领会用户明显的情绪或用意。
          4:
            en: Answers the words and the aim, but gives the user little to go on with.
            zh: 字面和用意都答到了，但没给用户留下多少话头。
          5:
            en: Answers the words and the aim, and moves on or closes as the moment calls for.
            zh: 字面和用意都答到了，该推进时推进，该收住时收住。
