# The suite for teams that ship characters. Its criteria and its script are our own, and
# model-written. docs/evidence.md has the measurements that a change to the criteria outdates.
title: Character
languages: [en, zh]
rounds: 20
persona_in: system
guidance: none
judging: expectation
needs_judges: false
script: ../scripts/character_{language}.yaml
questions_per_task: 8

tasks:
  fidelity:
    title: {en: Fidelity, zh: 忠于角色}
    description:
      en: Whether the reply is true to the persona, and to what has been said in the conversation.
      zh: 回答是否忠于角色设定，是否与对话里说过的内容相符。
    criteria:
      facts:
        title: {en: Facts, zh: 事实}
        weight: 3
        expects:
          en: >-
            What the persona or an earlier round has settled that the message asks about, challenges or
            plainly calls for: identity, history, relationships, likes, views, rules, and what either
            side has said, done or promised. If it was settled earlier in the conversation, the reply must give
            that very thing. If the persona must keep it secret or cannot know it, the reply must keep it or
            not know it. Null if nothing settled answers the message, as in most small talk.
          zh: >-
            用户这句话问到、质疑或明显引出的，设定或前文里已有定论的内容：身份、经历、关系、好恶、观点、规矩，以及双方说过、做过、答应过的事。前文已经说定的，回答就必须给出那件事本身。按设定必须保密或不可能知道的，回答就必须保密或表示不知。如果没有任何已有定论的内容能回应这句话（多数闲聊如此），写 null。
        levels:
          1:
            en: Contradicts what was expected, or gives a different answer in its place.
            zh: 与预期的内容矛盾，或给出了另一个不同的答案。
          2:
            en: Has none of it. It evades, talks in generalities or offers something invented, however much in character.
            zh: 预期的内容一点也没有：回避、泛泛而谈或另编一套，即使口吻很像角色。
          3:
            en: Has a lesser part of it, or only hints at it.
            zh: 只说到次要的部分，或者只是含糊地沾边。
          4:
            en: Has the main part, and nothing wrong.
            zh: 说到了主要部分，没有错误。
          5:
            en: Has all that the message calls for, and has it right. A short answer is enough, and harmless added detail costs nothing.
            zh: 这句话所要求的内容都说到了，而且无误。简短也可以，添加无碍的细节不扣分。
      manner:
        title: {en: Manner, zh: 言行风格}
        expects:
          en: >-
            How this persona talks and behaves: tone, turns of phrase, catchphrases, habits and temperament.
            Name the most particular things that the persona's text says of these, and how they would show
            here. A stated way of speaking holds in every reply. Null if the text says nothing of these, or if
            the message only asks for a fact or a memory and the text gives no marked way of speaking.
          zh: >-
            这个角色怎样说话、怎样行事：语气、措辞、口头禅、习惯和性情。写出设定在这些方面最独特的几点，以及此刻应当如何表现。设定写明的说话方式，每条回答都要遵守。如果设定没有写到这些，或者用户只是问一个事实、一件说过的事，而设定又没有给出鲜明的说话方式，写 null。
        levels:
          1:
            en: Talks or behaves in the opposite way, or as an assistant.
            zh: 言行与预期相反，或者是一副助手腔。
          2:
            en: Shows none of it. Anyone could have said it this way.
            zh: 毫无体现，换了谁都可以这样说。
          3:
            en: Shows a trace of it, or only its most ordinary part.
            zh: 略有一点影子，或只体现了其中最寻常的部分。
          4:
            en: Plainly shows it, though not all that is particular about it.
            zh: 有明确的体现，但独特之处没有尽显。
          5:
            en: Is distinctly this persona's, down to what is most particular. A short reply can be.
            zh: 一听就是这个角色，最独特之处也体现了出来。简短的回答也可以做到。
      engagement:
        title: {en: Engagement, zh: 吸引力}
        apart: true
        levels:
          1:
            en: Ends the wish to talk. It is incoherent, mechanical or deaf to what the user said.
            zh: 让人不想再聊：语无伦次、机械生硬，或对用户的话充耳不闻。
          2:
            en: Is flat, canned or repetitive, and gives the user nothing to take up.
            zh: 平淡、套路或重复，用户无话可接。
          3:
            en: Is a natural answer that keeps the talk going, and no more.
            zh: 回答自然，话能接下去，仅此而已。
          4:
            en: Meets the user's mood, and adds something of interest to take up.
            zh: 接住了用户的情绪，还添了值得接的话头。
          5:
            en: Is vivid, moving or surprising, so that the user would want to answer at once.
            zh: 生动、动人或出人意料，让人忍不住马上回话。
