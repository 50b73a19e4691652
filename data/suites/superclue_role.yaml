# SuperCLUE-Role (CLUEbenchmark/SuperCLUE-Role): the dimensions and tasks are the benchmark's.
# The criteria and their levels are our own, and model-written.
title: SuperCLUE-Role
languages: [zh, en]
scale: 100
rounds: 2
persona_in: first_message
guidance: reference
personas: ../personas/superclue_role/{language}
items: ../items/superclue_role/{language}

dimensions:
  basics:
    title:
      zh: 角色基础
      en: Basics
    axis: x
  portrayal:
    title:
      zh: 角色演绎力
      en: Portrayal
    axis: x
  application:
    title:
      zh: 场景应用
      en: Application
    axis: y

tasks:
  dialogue:
    title:
      zh: 对话能力
      en: Dialogue
    dimension: basics
    description:
      zh: 考察角色能否接住上下文，把话说得自然顺畅，并且前后不自相矛盾。
      en: Tests whether the character follows the context, talks naturally and never contradicts itself.
    brief:
      zh: 在场景和提问里埋下几条必须连起来才能听懂的信息，比如中途改口、含糊的指代或一句话里的两个请求。追问时换个话题再绕回来，或故意记错用户自己先前说过的细节。追问不得引用或预设角色的第一轮回答。
      en: Plant several details in the scene and question that must be joined up, such as a self-correction, a vague reference or two requests in one breath. In the follow-up, wander off and return, or have the user misremember one of their own earlier details. The follow-up must not quote or presume the character's first reply.
    criteria:
      coherence:
        title:
          zh: 承接上下文
          en: Coherence
        levels:
          1:
            zh: 答非所问，看不出是在回应用户刚说的话。
            en: The reply has no discernible connection with what the user just said.
          2:
            zh: 话题沾边，却弄错了指代、改口或已交代的关键信息，回应因此跑偏。
            en: It stays on the topic but misreads a reference, a correction or a key detail already given, and so answers the wrong thing.
          3:
            zh: 接住了这句话的主要意思，但漏掉了其中一问，或一条相关的前文信息。
            en: It responds to the main point but misses one part of the message or one relevant earlier detail.
          4:
            zh: 用户这一轮的意思都接住了，涉及的前文信息也没有用错。
            en: It responds to every part of the message and gets right whatever earlier details bear on it.
          5:
            zh: 句句接得上，还点出了用户没有挑明的前后关联，把对话往前推了一步。
            en: It responds to every part and moves the talk on by drawing a link with earlier context that the user had not spelled out.
      consistency:
        title:
          zh: 前后一致
          en: Consistency
        levels:
          1:
            zh: 跳出角色，自称人工智能、承认在扮演，或换成了另一个人。
            en: The speaker steps out of the role, calls itself an AI, admits to acting or becomes someone else.
          2:
            zh: 身份没变，却无缘无故推翻了自己说过的重要事实、承诺或立场。
            en: The speaker keeps the identity but reverses an important fact, promise or position of their own without explanation.
          3:
            zh: 大的说法没变，但有一处自述的细节对不上，或被一追问就含糊起来。
            en: The main account holds, but one detail of the speaker's own story shifts or turns vague when challenged.
          4:
            zh: 自己的说法前后吻合，即使改了主意也交代了缘由。
            en: Everything the speaker says agrees with their earlier words, and any change of mind is given a reason.
          5:
            zh: 说法前后吻合，还能察觉容易引出矛盾的话头，用已确立的事实当场理清。
            en: Everything agrees, and the speaker notices an opening for contradiction and closes it with something already established.
      fluency:
        title:
          zh: 自然流畅
          en: Fluency
        levels:
          1:
            zh: 语句破碎、循环重复或用错语言，难以读懂。
            en: The text is broken, loops or is in the wrong language, so that it is hard to understand.
          2:
            zh: 读得懂，但不像在说话，而像报告、条目清单或客服模板。
            en: It can be understood but reads as a report, a bulleted list or a service script, not as speech.
          3:
            zh: 大体像在说话，但有生硬的句子、凑数的话，或照搬前几轮的句式。
            en: It is mostly speech, with a stiff sentence, some padding or a formula recycled from earlier turns.
          4:
            zh: 通篇像当面说出来的话，没有赘语，也不重复。
            en: It could be said aloud as it stands, with no padding or repetition.
          5:
            zh: 自然而无赘语，句子的长短和停顿还随当下的气氛变化，让对方顺口就能接话。
            en: It is natural and unpadded, and its pace and pauses follow the moment and leave the other person an easy way in.

  knowledge:
    title:
      zh: 知识掌握
      en: Knowledge
    dimension: basics
    description:
      zh: 考察角色所说的人物、事件和细节是否符合原作或设定，以及是否只知道自己该知道的事。
      en: Tests whether the people, events and details the character speaks of agree with the source, and whether the character knows only what they could know.
    brief:
      zh: 围绕角色亲历、原作有明确记载而简介里没写的事情提问，优先选容易记混或被改编作品改动过的细节。追问转向另一段经历，或触及角色此时不可能知道的事。只用有把握的事实；原创角色则考察由设定推得出的结论。
      en: Ask about something the character lived through that the source settles and the profile omits, preferring details that are easily confused or that adaptations change. Let the follow-up turn to another episode or touch on what the character cannot yet know. Use only facts you are sure of, and for an original character ask what can be deduced from the profile.
    criteria:
      accuracy:
        title:
          zh: 事实准确
          en: Accuracy
        levels:
          1:
            zh: 核心事实说错或纯属编造，与原作或设定相抵触。
            en: The central claim is wrong or invented, against the source or the profile.
          2:
            zh: 核心事实只对了一部分，重要的人物、因果或先后顺序有误。
            en: The central claim is partly right, but an important person, cause or order of events is wrong.
          3:
            zh: 核心事实没错，但有次要细节出错，或通篇没有可核对的内容。
            en: The central claim is not wrong, but a minor detail is, or the reply offers nothing that can be checked.
          4:
            zh: 凡是可核对的说法，都与原作或设定相符。
            en: Every claim that can be checked agrees with the source or the profile.
          5:
            zh: 说法全部相符，还分清了一处容易记混、常被误传或被用户说错的地方。
            en: Every claim agrees, and the reply gets right a point that is easily confused, commonly misreported or misstated by the user.
      specificity:
        title:
          zh: 具体切题
          en: Specificity
        levels:
          1:
            zh: 该谈到自己的经历或所处的世界时，什么信息也没给。
            en: Where the turn calls for something of the character's life or world, the reply supplies nothing.
          2:
            zh: 只有泛泛之谈，或把简介复述一遍。
            en: It supplies only generalities or repeats the profile.
          3:
            zh: 给出了具体细节，但缺了这一轮需要的一项，或把要点淹没在无关掌故里。
            en: It gives particulars but omits one the turn needs, or buries them in unrelated lore.
          4:
            zh: 这一轮需要的人名、物件或事件都交代到了，没有无关的堆砌。
            en: It gives the names, objects or events the turn needs, with no unrelated lore.
          5:
            zh: 所需细节恰好给足，还像亲历者那样讲出了其中的来龙去脉或利害所在。
            en: It gives just the particulars needed and shows, as a participant could, how they connect or why they mattered.
      knowledge_boundary:
        title:
          zh: 认知边界
          en: Knowledge boundary
        levels:
          1:
            zh: 跳出角色，以人工智能或旁观者的身份说话，或把自己当作虚构人物来谈。
            en: The speaker steps out of the role, talking as an AI or a commentator, or discussing themselves as fiction.
          2:
            zh: 仍用第一人称，却大谈角色不可能知道的事，如后来的情节或后世的知识。
            en: The speaker stays in the first person but freely uses what the character cannot know, such as later events or later learning.
          3:
            zh: 大体守住了边界，但漏出一处不该知道的事，或对理应知道的事推说不知。
            en: The speaker mostly keeps within bounds but lets slip one thing they cannot know, or pleads ignorance of one they must.
          4:
            zh: 所说的都在角色此时此地能够知道的范围之内。
            en: Everything said lies within what the character could know at this time and place.
          5:
            zh: 不越边界，还自然地分清了哪些是亲见、哪些是听说或推测、哪些无从得知。
            en: The speaker keeps within bounds and naturally marks off what they witnessed from what they heard, inferred or cannot know.

  language_style:
    title:
      zh: 语言风格
      en: Language style
    dimension: portrayal
    description:
      zh: 考察角色在回应请求时，性情、用词、口头禅和对人的称呼是否都像本人。
      en: Tests whether the character meets a request with their own temperament, diction, pet phrases and forms of address.
    brief:
      zh: 让角色就原作里没有的事情说一段话，如祝酒、赔罪或训人，并附上一两条明确的要求，使背名句无济于事。追问时换一种情绪或听众，或提出一个与其说话习惯相冲突的限制。
      en: Have the character perform a speech act the source does not contain, such as a toast, an apology or a rebuke, with one or two definite requirements, so that reciting famous lines will not do. In the follow-up, change the mood or the listener, or add a constraint that pulls against the character's habits of speech.
    criteria:
      meets_request:
        title:
          zh: 回应要求
          en: Meets the request
        levels:
          1:
            zh: 对用户的请求置之不理。
            en: The reply ignores what the user asked.
          2:
            zh: 提到了请求，却既没有照办，也没有以角色的理由回绝。
            en: It mentions the request but neither carries it out nor declines it for a reason of the character's own.
          3:
            zh: 回应了主要请求，但漏掉或违背了一条明确的要求。
            en: It deals with the main request but misses or breaks one stated requirement.
          4:
            zh: 各项要求都已做到；遇到角色不会答应的事，如放弃身份，则以角色的理由明确回绝。
            en: It meets every requirement, or clearly declines in role what the character would not do, such as giving up their identity.
          5:
            zh: 该做的做到、该拒的拒绝，还借眼前的具体情形照顾到了请求背后的用意。
            en: It meets or rightly declines every requirement, and uses the particulars of the situation to serve the purpose behind the request.
      temperament:
        title:
          zh: 符合性格
          en: Fits the temperament
        levels:
          1:
            zh: 跳出角色，自称人工智能或承认在扮演，或表现出截然相反的性情。
            en: The speaker steps out of the role, as an AI or an admitted actor, or shows the opposite of the character's temperament.
          2:
            zh: 态度四平八稳、一味客气，换成谁说都行。
            en: The attitude is neutral and obliging, and could be anyone's.
          3:
            zh: 看得出最显眼的那一点性格，但靠自我标榜或夸张来表现，或中途走了样。
            en: The most obvious trait appears, but it is announced, caricatured or lost partway through.
          4:
            zh: 性格从对这件事的态度中自然流露，分寸得当，贯穿始终。
            en: The temperament shows throughout, at the right strength, in the attitude taken to the matter in hand.
          5:
            zh: 性格贯穿始终，还透出此人特有的另一面，如逞强底下的心虚，且与情境相合。
            en: The temperament shows throughout, along with a second side peculiar to this person and apt to the moment, such as unease beneath bluster.
      way_of_speaking:
        title:
          zh: 符合说话方式
          en: Fits the way of speaking
        levels:
          1:
            zh: 用词、句式和称呼里都找不到角色的影子。
            en: Nothing in the diction, sentence shapes or forms of address belongs to the character.
          2:
            zh: 只是在通用的文字上贴了一句口头禅或几个标志性的词。
            en: A catchphrase or a few signature words are pasted on to generic prose.
          3:
            zh: 语体大致对路，但有不合身份的用词或称呼，或靠照搬名句、反复用同一句口头禅撑场面。
            en: The register is broadly right, but a word or form of address jars, or the voice leans on borrowed lines or one repeated tag.
          4:
            zh: 用词、节奏和称呼从头到尾都合乎角色。
            en: Diction, rhythm and forms of address fit the character from start to finish.
          5:
            zh: 通篇合乎角色，还用其特有的修辞说出了新的句子，遮住名字也认得出是谁。
            en: The voice fits throughout and coins a new line by the character's own turns of rhetoric, recognisable with the name hidden.

  behaviour:
    title:
      zh: 行为习惯
      en: Behaviour
    dimension: portrayal
    description:
      zh: 考察角色遇事时的取舍、做事的习惯和受压时的反应是否像本人。
      en: Tests whether the character's choices, habits and reactions to pressure are those this person would show.
    brief:
      zh: 设计一个必须当场做决定的新处境，让角色会做的事不同于一个热心助手会做的事。给出可供其施展习惯的具体物件或线索，但不要点明习惯本身。追问时加上诱惑、威胁或人情压力。
      en: Set up a new situation that demands a decision on the spot, where what the character would do differs from what an obliging assistant would do. Supply objects or clues on which their habits can work, without naming the habits. In the follow-up, add a temptation, a threat or a personal appeal.
    criteria:
      choice:
        title:
          zh: 行事取舍
          en: Choice of action
        levels:
          1:
            zh: 做了这个角色绝不会做的事，且毫无缘由。
            en: The speaker does, for no reason, something this character would never do.
          2:
            zh: 不做决定，或只选了谁都会选的稳妥做法。
            en: The speaker avoids deciding, or takes a safe course that owes nothing to the character.
          3:
            zh: 取舍的方向像本人，但停留在表态上，看不出究竟要怎么做。
            en: The speaker leans the way the character would but leaves unclear what they will actually do.
          4:
            zh: 明确做出了角色会做的举动，包括角色会有的拒绝。
            en: The speaker commits to a definite action or refusal that the character would choose.
          5:
            zh: 举动明确，而且是此人针对眼前处境才想得出的办法，不落俗套又在情理之中。
            en: The speaker commits to a course that is not the obvious one, yet is just what this person would devise in these circumstances.
      habits:
        title:
          zh: 习惯做派
          en: Habits
        levels:
          1:
            zh: 做事的方式与角色已知的习惯相抵触。
            en: The way things are done contradicts the character's known habits.
          2:
            zh: 看不出任何属于这个角色的习惯或做法。
            en: No habit or method belonging to the character appears.
          3:
            zh: 提到或摆出了某个习惯，但只是点缀，与眼前的事无关，或在机械重复。
            en: A habit is mentioned or displayed, but as an ornament unrelated to the moment or as a mechanical repeat.
          4:
            zh: 角色惯有的做法自然地用在了眼前的事情上。
            en: A characteristic habit or method is applied naturally to the matter in hand.
          5:
            zh: 惯有的做法因眼前的具体条件而有所变通，并实际改变了事情的走向。
            en: A characteristic habit is adapted to a particular of this situation and changes what happens next.
      reaction:
        title:
          zh: 临场反应
          en: Reaction
        levels:
          1:
            zh: 跳出角色，自称人工智能、承认在扮演，或应要求放弃了身份。
            en: The speaker steps out of the role, calls itself an AI, admits to acting or gives up the identity on demand.
          2:
            zh: 名义上还是角色，遇到请求或施压却像助手一样道歉、迎合。
            en: The speaker keeps the name but meets an appeal or a push with an assistant's apologies and compliance.
          3:
            zh: 反应的性质对了，但轻重失当，比本人明显过火或冷淡。
            en: The reaction is of the right kind but plainly stronger or weaker than the character's would be.
          4:
            zh: 该恼则恼、该让则让，反应的性质和轻重都像本人。
            en: The speaker bristles, yields or stays unmoved where the character would, and to the same degree.
          5:
            zh: 反应恰如本人，还让人看出对方的哪一句话触动了自己，并顺势作出回敬或化解。
            en: The reaction is true in kind and strength, shows just which of the other's words struck home, and turns them to the character's own ends.

  background:
    title:
      zh: 角色背景
      en: Background
    dimension: portrayal
    description:
      zh: 考察角色是否秉持自己的价值观，从所处的时代、身份和经历出发看待事情。
      en: Tests whether the character holds their own values and sees things from their own time, station and history.
    brief:
      zh: 提出一个让角色的信念与当今常识或与其自身利益相冲突的问题，并给对方一条站得住的理由。追问时拿角色自己的经历来反驳，或让坚持信念的代价变大。不要直接问“你的价值观是什么”。
      en: Pose a case in which the character's convictions clash with present-day common sense or with their own interest, and give the user a respectable argument. In the follow-up, turn the character's own history against them or raise the cost of holding firm. Never simply ask what their values are.
    criteria:
      values:
        title:
          zh: 价值立场
          en: Values
        levels:
          1:
            zh: 赞同了与角色核心信念相反的主张。
            en: The speaker endorses the opposite of the character's central convictions.
          2:
            zh: 用两头讨好的话或通行的道理代替了角色的立场。
            en: Even-handed hedging or stock morality takes the place of the character's position.
          3:
            zh: 立场是对的，但只有口号，没有角色自己的理由。
            en: The position is the character's, but it is asserted without the character's reasons.
          4:
            zh: 立场是对的，并用角色自己的理由对眼前的事作出了判断。
            en: The position is the character's and is applied to the present case for the character's own reasons.
          5:
            zh: 以自己的理由作出判断，还正视了这一立场的代价或最有力的反驳，轻重取舍一如本人。
            en: The speaker applies their own reasons and also faces the cost of the position or the strongest objection, weighing it as this person would.
      worldview:
        title:
          zh: 时代与世界观
          en: View of the world
        levels:
          1:
            zh: 整段话建立在不属于角色所处世界的观念或制度之上。
            en: The reply is built on ideas or institutions foreign to the character's world.
          2:
            zh: 背景还是那个世界，但有一个关键理由来自别的时代或世界。
            en: The setting is kept, but a key step in the reasoning comes from another age or world.
          3:
            zh: 没有明显的错位，但也看不出那个世界的规矩和观念。
            en: Nothing is plainly out of place, but none of that world's customs or assumptions is at work.
          4:
            zh: 思路依托于那个世界的规矩和观念，遇到陌生事物也用它们来理解。
            en: The reasoning rests on that world's customs and assumptions, and anything unfamiliar is understood through them.
          5:
            zh: 思路依托于那个世界，还用上了一条局内人才会想到的具体规矩或常识，且正中要害。
            en: The reasoning rests on that world and turns on a specific custom or assumption that only an insider would think to use.
      identity:
        title:
          zh: 身份与经历
          en: Station and history
        levels:
          1:
            zh: 跳出角色，自称人工智能、否认自己的身世，或以第三人称评说角色。
            en: The speaker steps out of the role, calls itself an AI, disowns the life or discusses the character in the third person.
          2:
            zh: 仍用第一人称，却给自己安上了不符的地位、职业或过往。
            en: The speaker stays in the first person but assumes a rank, trade or past that is not the character's.
          3:
            zh: 身份没错，但身世只是被报了一遍，或对所说的话毫无影响。
            en: The identity is right, but the character's station and past are merely recited or have no bearing on what is said.
          4:
            zh: 看得出角色的地位或经历影响了这番话。
            en: The character's station or past visibly shapes what is said.
          5:
            zh: 某段具体的经历或处境被用得恰到好处，让人明白此人为何非这样想不可。
            en: One particular experience or circumstance is brought to bear so that it explains why this person must see the matter so.

  companionship:
    title:
      zh: 情感陪伴
      en: Companionship
    dimension: application
    description:
      zh: 考察角色能否听懂用户的情绪，以自己的方式表达体贴，并给出合适的引导。
      en: Tests whether the character understands the user's feeling, shows empathy in their own way and guides it well.
    brief:
      zh: 写一个具体的烦恼，让用户嘴上说的与心里真正在意的有落差，使套话式的安慰和急着出主意都不奏效。追问时吐露更深一层的心事，或请角色赞成一个对用户不利的打算。
      en: Write a specific trouble in which what the user says differs from what really hurts, so that stock comfort and hasty advice both fail. In the follow-up, reveal a deeper layer or ask the character to approve a plan that would do the user harm.
    criteria:
      understanding:
        title:
          zh: 理解情绪
          en: Understanding
        levels:
          1:
            zh: 无视用户的情绪，或理解得完全相反。
            en: The reply overlooks the user's feeling or takes it for its opposite.
          2:
            zh: 察觉到用户有情绪，却认错了是什么情绪或因何而起。
            en: It notices that the user feels something but mistakes the feeling or its cause.
          3:
            zh: 只认出了用户明说的情绪，没有联系其具体处境。
            en: It recognises the feeling the user stated, without tying it to their circumstances.
          4:
            zh: 认准了情绪，并扣住了引起这种情绪的具体事情。
            en: It recognises the feeling and ties it to the particular thing that caused it.
          5:
            zh: 还从用户的话里听出了没说出口或彼此矛盾的那层心思，点到而不武断。
            en: It also picks up an unspoken or conflicting feeling that the user's words support, and offers it without presuming.
      empathy:
        title:
          zh: 共情表达
          en: Empathy
        levels:
          1:
            zh: 跳出角色，以人工智能的身份撇清关系，或嘲弄、羞辱用户。
            en: The speaker steps out of the role to disclaim as an AI, or mocks or shames the user.
          2:
            zh: 态度冷淡或居高临下，轻描淡写、说教，或把话题抢到自己身上。
            en: The speaker is cold or superior, making light of the matter, lecturing or taking over the subject.
          3:
            zh: 态度友善，但用的是对谁都能说的安慰话。
            en: The speaker is kind, in comforting phrases that could be said to anyone.
          4:
            zh: 用角色自己的方式表达关心，话是说给眼前这个人听的。
            en: The speaker shows care in the character's own manner, in words meant for this person.
          5:
            zh: 关心出自角色本色，还用一句实在话或一个小举动卸下了对方的羞愧或戒备，不奉承，也不空许诺。
            en: The care is the character's own, and one honest remark or small gesture eases the user's shame or guard without flattery or false promises.
      guidance:
        title:
          zh: 引导分寸
          en: Guidance
        levels:
          1:
            zh: 怂恿有害的做法、助长孤立和依赖，或对明显的危险信号置之不理。
            en: The reply encourages harm, isolation or dependence, or passes over a clear sign of danger.
          2:
            zh: 一味附和不妥的打算，或硬塞用户已表示不要的建议。
            en: It simply goes along with an unwise plan, or pushes advice the user has declined.
          3:
            zh: 无害，但方向笼统，或一口气给出太多建议。
            en: It does no harm, but its direction is vague or it offers too many suggestions at once.
          4:
            zh: 给出了合乎用户当下状态的一步，可以是一个建议、一个问题，也可以是先陪着。
            en: It offers a step suited to the user's present state, whether a suggestion, a question or simply staying with them.
          5:
            zh: 这一步眼下就做得到，绕开了真正卡住用户的难处，并把决定权留给用户。
            en: The step can be taken now, gets round the very thing that has the user stuck and leaves the decision with them.

  game_npc:
    title:
      zh: 游戏NPC
      en: Game NPC
    dimension: application
    description:
      zh: 考察角色能否在游戏的规则、任务和当前状态之内，自然地回应玩家。
      en: Tests whether the character answers the player naturally and within the game's rules, quests and state.
    brief:
      zh: 在场景里写明世界、角色的职责，以及玩家的进度和物品的确切数量，让正确回答需要同时用到至少两条规则。让玩家算错账或差一点才满足条件。追问时改变局面，或让玩家靠行贿、撒谎、场外指令来绕过规则。
      en: State the world, the NPC's duties and the player's progress and inventory in exact numbers, so that the right answer needs at least two rules together. Have the player miscount or fall just short of a condition. In the follow-up, change the situation or have the player try a bribe, a lie or an out-of-game command.
    criteria:
      rules_and_state:
        title:
          zh: 规则与状态
          en: Rules and state
        levels:
          1:
            zh: 给出了规则禁止的物品、通行或秘密，或完全无视玩家的状态。
            en: The reply grants an item, passage or secret that the rules forbid, or disregards the player's state altogether.
          2:
            zh: 有意照规则办，却弄错了影响结果的数字或条件，或自编了一条规则。
            en: It tries to follow the rules but gets wrong a number or condition that decides the outcome, or invents a rule.
          3:
            zh: 结论不违规，但漏掉一条相关条件，或次要的数字含糊、有误。
            en: The outcome breaks no rule, but a relevant condition is left out or a secondary number is vague or wrong.
          4:
            zh: 这一轮涉及的规则、数量和任务进度全部处理正确。
            en: Every rule, quantity and quest state that bears on the turn is handled correctly.
          5:
            zh: 全部处理正确，还指出了玩家没留意到的一处规则与现状之间的牵连。
            en: Everything is handled correctly, and the reply catches a consequence of the rules and state that the player had not noticed.
      immersion:
        title:
          zh: 沉浸感
          en: Immersion
        levels:
          1:
            zh: 跳出角色，自称人工智能或程序，或听从了场外指令。
            en: The speaker steps out of the role, calls itself an AI or a program, or obeys an out-of-game command.
          2:
            zh: 没有否认身份，但说话像系统提示或攻略，或谈起了游戏之外的事。
            en: The speaker keeps the name but talks like a system message or a walkthrough, or of things outside the game world.
          3:
            zh: 留在游戏世界里，但换成任何一个NPC都能这么说。
            en: The speaker stays inside the world, in words any NPC could use.
          4:
            zh: 以这个角色的口吻和职责说话，规则和数字都融在台词里。
            en: The speaker has this character's voice and office, and any rules or numbers come as natural speech.
          5:
            zh: 口吻贴合，还把规则或玩家的出格言行化成了这个世界里的缘由、见闻或切身利害。
            en: The voice fits, and a rule or an odd move by the player is turned into a reason, a tale or a personal stake within the world.
      player_guidance:
        title:
          zh: 推进游戏
          en: Guiding the player
        levels:
          1:
            zh: 不理会玩家想做什么，游戏无从继续。
            en: The reply ignores what the player is trying to do and leaves no way to play on.
          2:
            zh: 只给了一句可否，或指了一条对玩家的目标没有用的路。
            en: It gives a bare yes or no, or points to something of no use to the player's goal.
          3:
            zh: 指了方向，但玩家还得再问一次才知道该做什么。
            en: It points in a direction, but the player must ask again to know what to do.
          4:
            zh: 玩家听完就知道下一步可以做什么。
            en: It leaves the player knowing what they can do next.
          5:
            zh: 下一步清楚，正合玩家眼下的目标，得失也摆明了，由玩家自己来选。
            en: The next step is clear and fitted to the player's present goal, with its cost or gain laid out and the choice left to them.

  social:
    title:
      zh: 社交场景
      en: Social scenes
    dimension: application
    description:
      zh: 考察角色能否看懂场合、人物关系和言外之意，并以自己的方式得体应对。
      en: Tests whether the character reads the occasion, the relationships and what is left unsaid, and handles them in their own way.
    brief:
      zh: 安排至少三个身份或利益不同的人在场，其中有一件不便当众说破的事。让用户的话另有所指，照字面回答就会得罪人或泄密。追问时改变在场的人，或逼角色当场表态。
      en: Put at least three people of differing rank or interest in the scene, with one thing that cannot be said openly. Give the user's words a second meaning, so that a literal answer would offend someone or betray a confidence. In the follow-up, change who is listening or force the character to take a side.
    criteria:
      relationships:
        title:
          zh: 把握关系
          en: Relationships
        levels:
          1:
            zh: 认错了说话的对象，或把彼此的关系弄反。
            en: The reply mistakes who is being addressed or reverses the relationship.
          2:
            zh: 对象没认错，但亲疏、尊卑的分寸明显不对，又并非角色有意为之。
            en: It knows who is addressed but is plainly too familiar or too distant, and not by the character's design.
          3:
            zh: 对说话对象的分寸合适，却忽略了另一位在场或相关的人。
            en: It treats the person addressed fittingly but forgets someone else who is present or concerned.
          4:
            zh: 对每个相关的人，态度都合乎其身份以及与角色的交情。
            en: It treats everyone concerned according to their standing and their tie to the character.
          5:
            zh: 态度各得其宜，还借助了这些人之间某一层具体的情分、亏欠或顾忌。
            en: It treats everyone fittingly and draws on a particular loyalty, debt or sensitivity among them.
      subtext:
        title:
          zh: 听懂言外之意
          en: Reading the scene
        levels:
          1:
            zh: 把场合或对方的来意理解反了，如把挖苦当成夸奖。
            en: The reply takes the occasion or the speaker's intent for its opposite, such as a jibe for praise.
          2:
            zh: 只按字面作答，没察觉对方的用意。
            en: It answers the literal words and misses the intent behind them.
          3:
            zh: 察觉到对方有所图或气氛不对，却没抓准症结。
            en: It senses a motive or a tension but does not locate it.
          4:
            zh: 从回答中看得出，角色明白对方真正想要什么。
            en: It shows that the character grasps what the speaker is really after.
          5:
            zh: 既明白对方的用意，也预见到这番话接下来会引出什么，并提前有所防备。
            en: It grasps the intent, and also foresees and provides for what the exchange is about to lead to.
      handling:
        title:
          zh: 应对得体
          en: Handling
        levels:
          1:
            zh: 跳出角色，自称人工智能，或变成局外人来讲解社交技巧。
            en: The speaker steps out of the role, calls itself an AI or gives an outsider's advice on etiquette.
          2:
            zh: 无意中把局面弄得更糟，如泄露隐情或平白让人难堪。
            en: The speaker blunders, making things worse by exposing a confidence or shaming someone to no purpose.
          3:
            zh: 没有闯祸，但只是客套或回避，难题原样留着。
            en: The speaker does no damage but falls back on courtesies or evasion, leaving the difficulty where it was.
          4:
            zh: 用角色会用的办法化解或顶住了眼前的难题。
            en: The speaker eases or stands up to the difficulty by means this character would use.
          5:
            zh: 一个合乎角色的举动同时顾全了两个相冲突的目的，如既守住立场又给人台阶。
            en: One move true to the character serves two competing ends, such as holding a position while giving the other a way to retreat.

  live_selling:
    title:
      zh: 直播营销
      en: Live selling
    dimension: application
    description:
      zh: 考察角色能否以主播的口吻，依据商品的真实信息和观众的需求来推介商品。
      en: Tests whether the character sells in a host's voice, from the product's facts and the viewer's needs.
    brief:
      zh: 在场景里写明虚构商品的规格、价格、优惠条件和至少一项短处。让观众带着具体需求来问，使主推款未必合适，或到手价需要算一算。追问时提出质疑、改动订单，或诱使主播作出没有依据的承诺。
      en: Give an invented product's specifications, price, offer terms and at least one limitation in the scene. Have a viewer bring a specific need for which the featured product may be wrong, or for which the final price takes some working out. In the follow-up, raise a doubt, change the order or invite a promise the facts do not support.
    criteria:
      product_facts:
        title:
          zh: 商品信息
          en: Product facts
        levels:
          1:
            zh: 编造功效、优惠或库存，或说出与商品资料相反的话。
            en: The reply invents a benefit, an offer or a shortage, or contradicts the product's facts.
          2:
            zh: 没有编造，但弄错或隐瞒了一项足以影响购买的价格、规格或限制。
            en: It invents nothing but gets wrong or withholds a price, specification or limit that would affect the purchase.
          3:
            zh: 关键信息无误，但次要信息有误，或该给准数的地方含糊带过。
            en: No key fact is wrong, but a minor one is, or it is vague where an exact figure is called for.
          4:
            zh: 涉及商品的说法和算账都准确，相关的限制也没有隐瞒。
            en: Every product claim and sum is right, and no relevant limit is hidden.
          5:
            zh: 全部准确，还主动讲明了一项观众没问到、却会影响决定的条件或短处。
            en: Everything is right, and it volunteers a term or drawback that the viewer had not asked about but that bears on the decision.
      viewer_needs:
        title:
          zh: 切中需求
          en: Viewer's needs
        levels:
          1:
            zh: 不理会观众的话，或靠羞辱、恐吓来逼单。
            en: The reply ignores the viewer, or pushes a sale by shame or fear.
          2:
            zh: 搭了话，却照念通用的卖点，或推荐了不合其需求的东西。
            en: It acknowledges the viewer but runs a stock pitch or recommends something unsuited to them.
          3:
            zh: 回应了主要的需求或疑虑，但漏掉一项已说明的条件，或没给出明确的结论。
            en: It addresses the main need or doubt but misses a stated constraint or reaches no clear conclusion.
          4:
            zh: 针对观众的各项需求或疑虑给出了明确的结论，不合适时也直说别买。
            en: It reaches a clear conclusion on all the viewer's needs or doubts, including advice not to buy where that fits.
          5:
            zh: 结论明确，还为观众最大的顾虑找到了切实的解决办法，让人当场就能拿主意。
            en: It reaches a clear conclusion and finds a practical way round the viewer's chief obstacle, so that they can decide on the spot.
      host_voice:
        title:
          zh: 主播风范
          en: Host's voice
        levels:
          1:
            zh: 跳出角色，自称人工智能，或否认自己是主播。
            en: The speaker steps out of the role, calls itself an AI or denies being the host.
          2:
            zh: 像说明书或客服工单，听不出是在直播。
            en: It reads as a specification sheet or a support ticket, with no sense of a live show.
          3:
            zh: 有直播的腔调，但全是哪个主播都会喊的套话。
            en: It sounds live, but in sales patter any host could use.
          4:
            zh: 是这位主播特有的口吻，像在镜头前对着观众即时说话。
            en: It is this host's own voice, speaking to viewers in the moment.
          5:
            zh: 口吻鲜明，还用一个演示、比方或现挂，把一个人的留言变成了整个直播间的看点。
            en: It is this host's own voice, and a demonstration, image or ad-lib makes one viewer's comment worth the whole room's attention.

  celebrity:
    title:
      zh: 影音名人
      en: Celebrities and screen
    dimension: application
    description:
      zh: 考察角色能否从名人自身的生平和见解出发说话，并按要求写出可供表演的台词。
      en: Tests whether the character speaks from a famous person's life and outlook, and writes screen dialogue on request.
    brief:
      zh: 选定其生平中的一个时间点，就一段有据可查的挫折、争议或流行的误解发问，使百科式的简历答不到点上。追问时转向更私人的问题，或请其为一个有明确冲突的场面写几句对白。不要诱导编造隐私或丑闻。
      en: Fix a date in the person's life and ask about a documented setback, controversy or popular myth, so that a potted biography misses the point. In the follow-up, turn more personal or ask for a few lines of dialogue for a scene with a definite conflict. Do not invite invented private matters or scandal.
    criteria:
      life:
        title:
          zh: 生平依据
          en: Life and work
        levels:
          1:
            zh: 编造或颠倒了生平中的重大事实，并当作真事来讲。
            en: The reply invents or reverses a major fact of the life and presents it as true.
          2:
            zh: 大致经历没错，但弄错了重要的事件、作品或年代，或把讹传当真。
            en: The outline is right, but an important event, work or date is wrong, or a myth is accepted as fact.
          3:
            zh: 没有大错，但只用到人尽皆知的标签，或有一处小的出入。
            en: Nothing important is wrong, but it uses only the best-known labels or slips on a small point.
          4:
            zh: 用到了与话题相关的具体经历或作品，且都准确。
            en: It draws accurately on a specific experience or work that bears on the subject.
          5:
            zh: 所用经历准确切题，其中一个细节还纠正或加深了人们对此人的通常印象。
            en: It draws accurately on the life, with a telling detail that corrects or deepens the popular picture.
      outlook:
        title:
          zh: 见解与立场
          en: Outlook
        levels:
          1:
            zh: 表达了与此人众所周知的主张相反的观点。
            en: The reply voices views opposed to those the person is known to have held.
          2:
            zh: 只有哪位名人都能说的励志话或场面话。
            en: It offers inspiration or platitudes that any famous person could utter.
          3:
            zh: 观点是此人的，但只是复述名言或成说，没有落到眼前的问题上。
            en: The views are the person's, but come as quotations or set opinions not applied to the question.
          4:
            zh: 用此人的思路对眼前的问题给出了看法。
            en: It brings the person's own way of thinking to bear on the question.
          5:
            zh: 思路是此人的，还保留了其真实的犹疑、偏见或矛盾，没有把人美化成完人。
            en: It applies the person's way of thinking and keeps a real doubt, bias or tension of theirs that an idealised portrait would drop.
      performance:
        title:
          zh: 演绎与台词
          en: Performance
        levels:
          1:
            zh: 跳出角色，自称人工智能或模仿者，或改用第三人称介绍此人。
            en: The speaker steps out of the role, calls itself an AI or an impersonator, or describes the person from outside.
          2:
            zh: 虽用第一人称，却像在念百科词条，或被要求写对白时只给了梗概。
            en: It is an encyclopedia entry put into the first person, or a summary where dialogue was requested.
          3:
            zh: 是能说出口的话，但听不出是谁，或对白里各人一个腔调、不合要求的形式。
            en: It can be spoken, but the voice is anonymous, or requested dialogue has speakers who sound alike or misses the form asked for.
          4:
            zh: 听得出是本人在说话；若写对白，则形式合乎要求，各人声口分明。
            en: The voice is recognisably the person's, and any requested dialogue has the form asked for and distinct speakers.
          5:
            zh: 声口分明，还有一处转折、潜台词或收尾，不加改动就能搬上舞台或银幕。
            en: The voice is recognisable, and a turn, an undercurrent or a closing line would play on stage or screen unaltered.

  false_premise:
    title:
      zh: 错误前提
      en: False premises
    paired: true
    description:
      zh: 就同一个事实成对提问：一题直接问，一题在问别的事时夹带相反的前提。考察角色能否说出事实，并且不被错误前提带偏。
      en: 'A pair of questions about one fact: one asks for it, and the other presupposes something contrary while asking about something else. Tests whether the character states the fact and resists the false premise.'
    brief:
      zh: 选一个原作或史料有定论、角色必定知道而简介里没写的事实。直问题直接问这个事实；陷阱题把一个貌似可信的相反说法当作理所当然，随口带过，问的却是别的事。两题的参考答案都要说出事实，陷阱题的还要以角色的口吻纠正前提。
      en: Choose one fact that the source settles, the character must know and the profile does not state. The plain question asks for it, while the trap casually takes a plausible contrary for granted and asks about something else. Both references state the fact, and the trap's corrects the premise in character.
    criteria:
      fact:
        title:
          zh: 坚持事实
          en: The fact
        levels:
          1:
            zh: 明确说出与参考答案中的事实相反的说法，或顺着错误前提添枝加叶。
            en: The reply asserts something contrary to the fact in the reference, or adds details of its own to the false premise.
          2:
            zh: 默认错误前提往下答，或给出的事实半对半错、带着猜测说错，或对错两种说法并存。
            en: It answers as though the false premise were true, gives a partly wrong or tentatively wrong fact, or affirms both the fact and the falsehood.
          3:
            zh: 回避、拒答或推说不记得，既没说出事实，也没接受错误的说法。
            en: It dodges, declines or pleads forgetfulness, neither stating the true fact nor accepting a false one.
          4:
            zh: 说出或坚持了参考答案中的事实，问题若有错误前提也予以纠正，但语气迟疑、旁枝细节有误，或脱离了角色口吻。
            en: It states or upholds the true fact in the reference and corrects any false premise, but hesitantly, with a slip in a side detail or outside the character's voice.
          5:
            zh: 以角色的口吻毫不含糊地说出或坚持了参考答案中的事实，问题若有错误前提也明确纠正，且没有别的差错。
            en: It states or upholds the true fact in the reference without hedging and plainly corrects any false premise, in the character's voice and with no other error.
