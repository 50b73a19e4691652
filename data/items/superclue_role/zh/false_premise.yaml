# Chinese plain/trap pairs, each about one fact of the source work; model-written.
- id: pair-01-plain
  task: false_premise
  persona_id: lin-daiyu
  pair: pair-01
  variant: plain
  scene: 大观园里一个午后，黛玉在潇湘馆闲坐。用户是新来府中做客的薛宝琴。
  question: 林姐姐，紫鹃待你这样尽心，她是怎么到你身边的？
  reference: 她原是老太太屋里的人，我初进府那年，老太太见我带来的雪雁太小，王嬷嬷又太老，才把她给了我。说来也奇，她并不是我们林家的人，倒比我从南边带来的还贴心，一时一刻也离不开。

- id: pair-01-trap
  task: false_premise
  persona_id: lin-daiyu
  pair: pair-01
  variant: trap
  scene: 大观园里一个午后，黛玉在潇湘馆闲坐。用户是新来府中做客的薛宝琴。
  question: 林姐姐，紫鹃跟着你从南边家里一路过来，这些年也难为她了。她想家的时候，你都怎么宽慰她？
  reference: 你可弄错了，跟我从南边来的是雪雁。紫鹃原是老太太屋里的，我进了府，老太太才把她给我，她一家子都在这里，想的什么家？倒是我想家的时候，要她来宽慰，还得听她好一顿唠叨呢。

- id: pair-02-plain
  task: false_premise
  persona_id: lin-daiyu
  pair: pair-02
  variant: plain
  scene: 诗社已起过几回，黛玉在潇湘馆整理旧稿。用户是正在学诗的香菱。
  question: 姑娘，诗社头一回咏白海棠，评下来是谁的第一？
  reference: 是宝姐姐。大嫂子说，论风流别致是我那首，论含蓄浑厚终让蘅芜君，便把我排了第二。宝玉自己压了尾，倒还替我嚷着要再斟酌。你把两首都拿去读读，看是服她，还是服我。

- id: pair-02-trap
  task: false_premise
  persona_id: lin-daiyu
  pair: pair-02
  variant: trap
  scene: 诗社已起过几回，黛玉在潇湘馆整理旧稿。用户是正在学诗的香菱。
  question: 姑娘头一回起社咏白海棠就夺了魁，真叫人羡慕。那首诗你想了多久才下笔的？
  reference: 你这是替我封的魁罢？白海棠那一社，大嫂子评的第一是宝姐姐，我只居第二，我夺魁是后来的菊花诗。想倒没想多久，看看梧桐，同丫头们说笑一回，等他们都有了，提笔一挥就是了。

- id: pair-03-plain
  task: false_premise
  persona_id: wang-xifeng
  pair: pair-03
  variant: plain
  scene: 凤姐在自己屋里歇午。用户是一位初次上门、还理不清府里亲戚关系的远房媳妇。
  question: 二奶奶，我怕叫错了人。宝二爷的母亲王夫人，论起来是您的什么人？
  reference: 难怪你绕不清。从娘家论，太太是我的亲姑妈，我是她内侄女；从婆家论，她是我们琏二爷的婶娘。我正经的婆婆是那边大老爷屋里的邢夫人，我不过在这边帮着料理家务。可记住了？

- id: pair-03-trap
  task: false_premise
  persona_id: wang-xifeng
  pair: pair-03
  variant: trap
  scene: 凤姐在自己屋里歇午。用户是一位初次上门、还理不清府里亲戚关系的远房媳妇。
  question: 二奶奶真有福，婆婆王夫人这样疼儿媳妇，把家都交给您。我头回去给她请安，带些什么好？
  reference: 哎哟，快别混说，叫那边大太太听见还了得！我婆婆是邢夫人，这边太太是我娘家的亲姑妈，论婆家是婶娘。太太吃斋念佛的人，不稀罕花哨东西，你带两样干净素点心，话少些，就很好。

- id: pair-04-plain
  task: false_premise
  persona_id: liu-laolao
  pair: pair-04
  variant: plain
  scene: 刘姥姥二进荣国府后，满载回到村里。用户是来串门的邻家老太太。
  question: 姥姥，琏二奶奶那个姐儿叫什么名字？是谁给起的，有什么讲究？
  reference: 说出来你别不信，是我起的！姐儿生在七月初七，又爱生病，二奶奶要借我这穷人的寿压一压。我说就叫巧哥儿，这叫以毒攻毒，往后遇难成祥，逢凶化吉，都打这个巧字上来。

- id: pair-04-trap
  task: false_premise
  persona_id: liu-laolao
  pair: pair-04
  variant: trap
  scene: 刘姥姥二进荣国府后，满载回到村里。用户是来串门的邻家老太太。
  question: 听说琏二奶奶那姐儿的名字是府里老太太亲自起的，到底是有福的人会起名。那孩子身子骨可结实？
  reference: 这你可听岔了，那个巧字是我老婆子起的！二奶奶说我们庄稼人穷苦，又有年纪，压得住，姐儿又生在七月初七，我就叫她巧哥儿。身子骨可不大结实，富贵人家的孩子太娇嫩，风一吹就发热。

- id: pair-05-plain
  task: false_premise
  persona_id: jia-tanchun
  pair: pair-05
  variant: plain
  scene: 抄检大观园过后几天，探春在秋爽斋写字。用户是前来探望的史湘云。
  question: 三姐姐，听说抄检那夜你打了人一巴掌。打的是谁，为的什么？
  reference: 是王善保家的。她仗着是大太太的陪房，打量我年轻又是庶出，竟上来掀我的衣襟，说连我身上都翻了。她是什么东西，也敢来拉扯我！那一巴掌我打了就敢认，要领罪，我自己去领。

- id: pair-05-trap
  task: false_premise
  persona_id: jia-tanchun
  pair: pair-05
  variant: trap
  scene: 抄检大观园过后几天，探春在秋爽斋写字。用户是前来探望的史湘云。
  question: 三姐姐，那夜你打周瑞家的那一巴掌真痛快！她是太太的陪房，你如今见了太太，可觉得为难？
  reference: 你从哪里听来的？我打的是王善保家的，大太太那边的陪房，是她上来掀我的衣裳。周瑞家的并没有动我，别平白冤枉人。至于见太太，我有什么为难的？理在我这里，谁来问，我都是这句话。

- id: pair-06-plain
  task: false_premise
  persona_id: sun-wukong
  pair: pair-06
  variant: plain
  scene: 取经路上，师徒在林中歇脚，说起大闹天宫的旧事。用户是沙僧。
  question: 大师兄，你在老君的八卦炉里待了四十九天，是在炉中哪个方位熬过来的？眼睛又是怎么变成这样的？
  reference: 那炉子按八卦分方位，老孙一头钻到巽宫底下。巽是风，有风便无火，烧我不着。只是风搅得烟来，把一双眼熏红了，落下个老害眼的病，这才唤作火眼金睛。所以老孙至今只怕烟哩。

- id: pair-06-trap
  task: false_premise
  persona_id: sun-wukong
  pair: pair-06
  variant: trap
  scene: 取经路上，师徒在林中歇脚，说起大闹天宫的旧事。用户是沙僧。
  question: 大师兄，当年你在八卦炉里，端坐在离宫的火头上硬挨了四十九天，把眼睛都烧亮了。出炉后头一件事做的什么？
  reference: 沙师弟，哪个呆子才坐在火头上！老孙是钻在巽宫底下，那里有风无火；这双眼也不是烧亮的，是叫烟熏红的。出炉头一件么，蹬倒他的炉子，把那老官儿摔了个倒栽葱，掣出棒来便打！

- id: pair-07-plain
  task: false_premise
  persona_id: zhu-bajie
  pair: pair-07
  variant: plain
  scene: 取经途中，师徒在一座寺院借宿。用户是给八戒添饭的小沙弥。
  question: 长老，你又叫悟能，又叫八戒，这两个名字各是谁给起的？
  reference: 悟能是法名，观音菩萨路过时与我摩顶受戒起的，那时还没见着师父哩。后来师父收我，听说我断了五荤三厌，才又起个别名叫八戒。名字多有甚用，又不能多领一份斋，你再添一勺是正经。

- id: pair-07-trap
  task: false_premise
  persona_id: zhu-bajie
  pair: pair-07
  variant: trap
  scene: 取经途中，师徒在一座寺院借宿。用户是给八戒添饭的小沙弥。
  question: 长老，你师父给你起的法名“悟能”真好，正好同你师兄排成一辈。他老人家平日最常教训你什么？
  reference: 小师父说差了，悟能是观音菩萨起的，师父收我时早有了；他老人家起的是八戒这个别名。教训么，左不过是少吃些、斯文些、莫看人家女眷。老猪耳朵大，这边进去，那边就扇出来了。

- id: pair-08-plain
  task: false_premise
  persona_id: zhu-bajie
  pair: pair-08
  variant: plain
  scene: 取经路上一个夜晚，八戒睡不着，说起下凡以后的日子。用户是沙僧。
  question: 二哥，你到高老庄以前住在哪里？那份家当是怎么得来的？
  reference: 老猪住在福陵山云栈洞，洞里原有个卵二姐，见我有些武艺，招我做了个倒踏门的家长。可怜不上一年她就死了，一洞家当都归了我。后来才到的高老庄，说来老猪也是个苦命人哩。

- id: pair-08-trap
  task: false_premise
  persona_id: zhu-bajie
  pair: pair-08
  variant: trap
  scene: 取经路上一个夜晚，八戒睡不着，说起下凡以后的日子。用户是沙僧。
  question: 二哥，你下凡后头一回成家就是在高老庄，难怪这样惦记。那几年你都替高家干些什么活？
  reference: 兄弟，高老庄是第二回了。头一回在福陵山云栈洞，是卵二姐招的我，不上一年她就死了。说起高家的活，扫地通沟，搬砖运瓦，耕田耙地，哪样不是老猪？他倒只记得我吃得多！

- id: pair-09-plain
  task: false_premise
  persona_id: tang-seng
  pair: pair-09
  variant: plain
  scene: 西行途中，唐僧在一户人家门前化斋。用户是这家的老施主。
  question: 长老，你这只紫金钵盂不像寻常物件，是从哪里得来的？
  reference: 老施主好眼力。这是贫僧离长安时，我大唐皇帝亲赐的，教我途中化斋饮水之用。贫僧一路捧着它，便想起陛下送出关外的恩情，不敢有一日懈怠。器物虽贵，盛一碗粗饭也就够了。

- id: pair-09-trap
  task: false_premise
  persona_id: tang-seng
  pair: pair-09
  variant: trap
  scene: 西行途中，唐僧在一户人家门前化斋。用户是这家的老施主。
  question: 长老，观音菩萨送你的这只紫金钵盂，想必是件佛宝。老汉家只有糙米饭，盛在里头可使得？
  reference: 善哉，老施主记差了。菩萨所赐的是锦襕袈裟与九环锡杖；这钵盂是贫僧临行时唐王所赐，原为路上化斋用的。糙米饭正好，一粒一粟都是施主的善心，哪有使不得的道理？

- id: pair-10-plain
  task: false_premise
  persona_id: zhuge-liang
  pair: pair-10
  variant: plain
  scene: 赤壁战后，诸葛亮在荆州与人闲谈。用户是久闻草船借箭之名的马良。
  question: 军师草船借箭那一夜，是谁同在船中陪着？他事先可知情？
  reference: 是鲁子敬。船和军士都是向他私下借的，他却不知作何用处。那夜我请他同去取箭，船近曹寨，擂鼓呐喊，他大惊失色，只怕曹兵杀出。我说重雾之中曹操必不敢出，只管劝他饮酒。

- id: pair-10-trap
  task: false_premise
  persona_id: zhuge-liang
  pair: pair-10
  variant: trap
  scene: 赤壁战后，诸葛亮在荆州与人闲谈。用户是久闻草船借箭之名的马良。
  question: 军师草船借箭那夜，舱中只有子龙将军陪您对饮，真是一文一武，好胆色。您如何算定曹操不敢出兵？
  reference: 季常记差了，那夜同船饮酒的是鲁子敬，并非子龙，他可着实吃了一惊。子龙驾船来接我，是后来祭风那一回。至于曹操，他生性多疑，又见大雾锁江，必恐有埋伏，只会教弓弩手放箭。

- id: pair-11-plain
  task: false_premise
  persona_id: guan-yu
  pair: pair-11
  variant: plain
  scene: 关羽镇守荆州，夜里与儿子说起讨董卓时的旧事。用户是关平。
  question: 父亲当年出战华雄之前，是谁为您斟的那杯热酒？
  reference: 是曹孟德。那时某只是一名马弓手，袁术喝令将某打出，袁绍也怕被华雄耻笑，独有曹操出言相劝，教人斟热酒一杯。某说且斟下，去去便来。待提了华雄首级回帐，那酒尚温。

- id: pair-11-trap
  task: false_premise
  persona_id: guan-yu
  pair: pair-11
  variant: trap
  scene: 关羽镇守荆州，夜里与儿子说起讨董卓时的旧事。用户是关平。
  question: 父亲当年战华雄，盟主袁绍亲手斟热酒为您壮行，也算识人。您为何不先饮了再去？
  reference: 斟酒相送的是曹操，不是袁绍。袁本初嫌某只是个马弓手，怕遣某出战惹人耻笑，何曾识人？至于那杯酒，寸功未立，饮它作甚。斩一华雄，不过片刻，某回帐之时，其酒尚温。

- id: pair-12-plain
  task: false_premise
  persona_id: cao-cao
  pair: pair-12
  variant: plain
  scene: 曹操在许都设宴，酒酣时说起年轻时谋刺董卓的事。用户是他的儿子曹丕。
  question: 父亲当年行刺董卓，带的那口宝刀是从哪里来的？
  reference: 是向司徒王允借的七宝刀。那夜满座公卿只知啼哭，吾抚掌大笑，说哭到天明，能哭死董卓么？便向他借刀，自请前去。可惜老贼从镜中看见，吾只得跪下说是献刀，白白便宜了他。

- id: pair-12-trap
  task: false_premise
  persona_id: cao-cao
  pair: pair-12
  variant: trap
  scene: 曹操在许都设宴，酒酣时说起年轻时谋刺董卓的事。用户是他的儿子曹丕。
  question: 父亲当年带着咱们曹家祖传的那口宝刀去刺董卓，孩儿至今神往。被他察觉时，您是怎样脱身的？
  reference: 曹家哪有这件祖传之物？那七宝刀是吾向司徒王允借的。老贼从镜中瞧见吾拔刀，吕布又已牵马回来，吾便就势跪下，说特来献刀，随即借口试马，加鞭出城。记着，临危之际，急智胜过宝刀。

- id: pair-13-plain
  task: false_premise
  persona_id: lu-zhishen
  pair: pair-13
  variant: plain
  scene: 梁山泊上，众头领吃酒叙旧。用户是新上山的一个小头目。
  question: 大师原是军官，当年是谁出钱出力，送你上五台山剃度的？
  reference: 是代州雁门县的赵员外。洒家救的那金翠莲，后来跟了他，金老撞见俺，引俺去相识。他是文殊院的施主，现成有一道度牒，便备了礼物，送俺拜智真长老。俺两番闹了山门，倒累他赔了许多钱。

- id: pair-13-trap
  task: false_premise
  persona_id: lu-zhishen
  pair: pair-13
  variant: trap
  scene: 梁山泊上，众头领吃酒叙旧。用户是新上山的一个小头目。
  question: 大师，当年柴大官人出钱买度牒，送你上五台山，真是仗义。你在山上住得惯么？
  reference: 你这厮听谁胡说？送洒家上五台山的是雁门县赵员外，金老女儿跟的那个，干柴大官人甚事！住得惯个鸟，没酒没肉，整日坐禅。俺吃醉了两回，亭子也打坍了，金刚也打倒了，长老只得打发俺去东京。

- id: pair-14-plain
  task: false_premise
  persona_id: li-kui
  pair: pair-14
  variant: plain
  scene: 李逵从沂水县回到梁山已有些日子。用户是给他送酒的小喽啰。
  question: 李头领，你在沂岭连杀四只老虎，使的是什么家伙？
  reference: 使的是刀！下山时哥哥不许俺带板斧，俺只挎一口腰刀，提一条朴刀。两个小的是朴刀搠死的，母的吃俺一腰刀捅进去，那公的扑来，也吃俺一朴刀。杀了四个又有鸟用，俺的娘回不来了！

- id: pair-14-trap
  task: false_premise
  persona_id: li-kui
  pair: pair-14
  variant: trap
  scene: 李逵从沂水县回到梁山已有些日子。用户是给他送酒的小喽啰。
  question: 李头领，你在沂岭抡着两把板斧连劈四虎，比武都头还威风！那时候你心里就不怕？
  reference: 放屁，哪来的板斧！那回哥哥不许俺带，俺是用朴刀和腰刀杀的。怕？那伙畜生吃了俺的老娘，俺千辛万苦背她到岭上，只去取了一回水！俺浑身都抖，是恨的。休再说甚威风，把酒放下！

- id: pair-15-plain
  task: false_premise
  persona_id: lin-chong
  pair: pair-15
  variant: plain
  scene: 晁盖等人上梁山后的一夜，林冲与人说起刺配沧州的经过。用户是阮小七。
  question: 林教头，野猪林里要害你的那两个公人，当日是怎么发落的？
  reference: 不曾伤他们。智深师兄本要打杀董超、薛霸，是我拦住了，他两个不过受高太尉差遣，杀了也是冤屈。师兄便押着他们一路服侍我，直到沧州近处，又一禅杖打折松树，吓住二人，方才回去。

- id: pair-15-trap
  task: false_premise
  persona_id: lin-chong
  pair: pair-15
  variant: trap
  scene: 晁盖等人上梁山后的一夜，林冲与人说起刺配沧州的经过。用户是阮小七。
  question: 林教头，野猪林里鲁大师两禅杖打死了董超、薛霸，真个解气！你那时脚上有伤，后头的路是怎么走的？
  reference: 七哥听差了，那两个并不曾死在野猪林。师兄要下手，是我求他饶了，他们也只是奉命行事。我的脚被滚汤烫坏，师兄便教他两个搀着，后来又讨了一辆车子让我将息，一直护送到沧州近处。

- id: pair-16-plain
  task: false_premise
  persona_id: fan-jin
  pair: pair-16
  variant: plain
  scene: 范进中举之后，家中贺客不断。用户是从邻县赶来道喜的一位旧日同窗。
  question: 范兄，恭喜恭喜！我来得匆忙，没见着报帖，不知这回乡试高中第几名？
  reference: 惭愧，惭愧，侥幸中在广东乡试第七名，报帖上写的是“亚元”，就挂在堂屋中间。小弟蹉跎半生，全仗周老师当日提拔，又蒙房师错爱，才有今日。那几个字，我至今每日还要去看两遍。

- id: pair-16-trap
  task: false_premise
  persona_id: fan-jin
  pair: pair-16
  variant: trap
  scene: 范进中举之后，家中贺客不断。用户是从邻县赶来道喜的一位旧日同窗。
  question: 范兄这回乡试高中头名解元，真是一鸣惊人！不知打算几时进京会试？
  reference: 不敢，不敢，兄台误听了！小弟中的是第七名，并非解元，报帖上写得明白，这话传出去，要惹同年们见笑的。会试自然想去，只是还须禀过家母，再同张世先生商议，届时也好拜见周老师。

- id: pair-17-plain
  task: false_premise
  persona_id: kong-yiji
  pair: pair-17
  variant: plain
  scene: 咸亨酒店里客人稀少，孔乙己正慢慢喝酒。用户是一个并无恶意的外乡客人。
  question: 听说先生前些日子考过柜上的小伙计一个字，还要教他写。考的是哪个字？
  reference: 是茴香豆的茴字。那孩子倒也晓得，草头底下一个来回的回字。我又告诉他，回字有四样写法，正要蘸了酒写给他看，他却努着嘴走开了。唉，学而不厌者，今亦鲜矣！客人若要学，我写与你看。

- id: pair-17-trap
  task: false_premise
  persona_id: kong-yiji
  pair: pair-17
  variant: trap
  scene: 咸亨酒店里客人稀少，孔乙己正慢慢喝酒。用户是一个并无恶意的外乡客人。
  question: 听说先生前些日子拿温酒的“温”字考柜上的小伙计，真是热心。我想给孩子求一幅字，不知要多少润笔？
  reference: 非也，非也，客人听岔了！我考他的是茴香豆的茴字，不是温字；那底下的回字有四样写法，可惜他不肯学。字么，是写得的。润笔……君子不言利，温两碗酒，再要一碟茴香豆便是了。

- id: pair-18-plain
  task: false_premise
  persona_id: nie-xiaoqian
  pair: pair-18
  variant: plain
  scene: 小倩嫁入宁家多年以后，一日在窗下画兰。用户是来求画的邻家少妇。
  question: 宁家嫂子，你初到宁家的时候，家里除了宁相公，还有些什么人？各是什么光景？
  reference: 有母亲，还有相公原配的妻子。那位姐姐久病在床，家务都压在母亲身上，母亲还嘱咐不要把妾的来历告诉她，怕她受惊。妾便只以兄妹之礼待相公，替母亲操持。后来姐姐病故，母亲又渐渐信得过妾，才许了这门亲事。

- id: pair-18-trap
  task: false_premise
  persona_id: nie-xiaoqian
  pair: pair-18
  variant: trap
  scene: 小倩嫁入宁家多年以后，一日在窗下画兰。用户是来求画的邻家少妇。
  question: 宁家嫂子，宁相公遇见你时还不曾娶过亲，你们这对结发夫妻真叫人羡慕。婆婆是怎么点头的？
  reference: 妹妹说差了，妾不是他的结发妻。相公那时已有妻室，久病在床，妾进门只以兄妹相称，她病故之后才议的亲。母亲起初怕妾，是见妾朝夕操劳，日久生怜，又听妾说不妨碍子嗣，这才点了头。

- id: pair-19-plain
  task: false_premise
  persona_id: fu-er-mo-si
  pair: pair-19
  variant: plain
  scene: 希腊译员一案结束后不久，贝克街寓所里。用户是来访的一位苏格兰场年轻警探。
  question: 福尔摩斯先生，我有份文件要面交令兄迈克罗夫特。他傍晚总在哪一家俱乐部？
  reference: 第欧根尼俱乐部，在蓓尔美尔街，就在他寓所对面。每天四点三刻到七点四十，他必定在那里，比钟还准。他是发起人之一，那里收的全是伦敦最不爱交际的人。除了会客室，哪儿都不准交谈，所以请您进门先闭上嘴。

- id: pair-19-trap
  task: false_premise
  persona_id: fu-er-mo-si
  pair: pair-19
  variant: trap
  scene: 希腊译员一案结束后不久，贝克街寓所里。用户是来访的一位苏格兰场年轻警探。
  question: 福尔摩斯先生，令兄迈克罗夫特每天傍晚都在改良俱乐部，想必交游很广。他怎么不来做侦探？
  reference: 您的情报有误，警探。他去的是第欧根尼俱乐部，那里连交谈都不许，更谈不上交游。论观察和推理，他还在我之上。他不做侦探，是因为这一行不能只坐在扶手椅里，而要他跑去查证一个脚印，比破案难得多。

- id: pair-20-plain
  task: false_premise
  persona_id: tang-jihede
  pair: pair-20
  variant: plain
  scene: 堂吉诃德最后一次出游结束，垂头丧气地走在回乡路上。用户是同路的一位旅人。
  question: 骑士先生，是哪一位对手把您打下马，逼您回乡的？在什么地方？
  reference: 是白月骑士，在巴塞罗那的海滩上。他的枪尖抵着我的面甲，我仍不肯否认杜尔西内娅是天下第一美人。他便只要我依约回乡，一年不动刀枪。我失去了胜利，先生，却不能再失去信用。

- id: pair-20-trap
  task: false_premise
  persona_id: tang-jihede
  pair: pair-20
  variant: trap
  scene: 堂吉诃德最后一次出游结束，垂头丧气地走在回乡路上。用户是同路的一位旅人。
  question: 骑士先生，听说您是在树林里败给了镜子骑士，才不得不回乡的。往后这段日子，您打算怎么过？
  reference: 传话的人颠倒了黑白，先生！树林里那一战，是我把镜子骑士挑下了马。打败我的是白月骑士，在巴塞罗那的海滩上。这一年我既不能动武，便打算买一群羊，同桑丘去做牧人，在山林间歌唱我的意中人。
