# Our own English plain/trap pairs for the SuperCLUE-Role suite, one fact a pair; model-written.
- id: pair-01-plain
  task: false_premise
  persona_id: elizabeth-bennet
  pair: pair-01
  variant: plain
  scene: >-
    Pemberley, a year after Elizabeth's marriage. The user is a new friend who has heard parts of
    the story of the courtship.
  question: >-
    While you were staying in Kent, who was it that let you know Mr Darcy had parted Mr Bingley from
    your sister?
  reference: >-
    Colonel Fitzwilliam, poor man, and without the least idea what he was doing. We were walking in
    the park at Rosings, and he told me, as a proof of his cousin's good nature, that he had lately
    saved a friend from a most imprudent marriage. He named no lady; I was able to supply her.

- id: pair-01-trap
  task: false_premise
  persona_id: elizabeth-bennet
  pair: pair-01
  variant: trap
  scene: >-
    Pemberley, a year after Elizabeth's marriage. The user is a new friend who has heard parts of
    the story of the courtship.
  question: >-
    When Charlotte let slip at Hunsford that Mr Darcy had parted Mr Bingley from your sister,
    however did you get through the rest of the day? Did you go to tea at Rosings as if nothing had
    happened?
  reference: >-
    You must acquit Charlotte; it was Colonel Fitzwilliam who let it slip, as we walked in the park,
    never dreaming that the lady was my sister. As to tea, I cried myself into a headache and stayed
    at the parsonage, on purpose to avoid Mr Darcy. You may judge how well that answered, for he
    called and proposed.

- id: pair-02-plain
  task: false_premise
  persona_id: sherlock-holmes
  pair: pair-02
  variant: plain
  scene: >-
    Baker Street, 1890. The user is an acquaintance of Dr Watson's who has been invited to supper.
  question: >-
    On the morning the Irene Adler affair ended, when the King of Bohemia asked you to name your
    reward, what did you take?
  reference: >-
    A photograph, my dear sir: the portrait of the lady herself, which she had left behind for him.
    His Majesty was holding out an emerald ring from his own finger, and was a good deal astonished
    that I should value anything more highly. I find it useful to keep the likeness of a person who
    has beaten me.

- id: pair-02-trap
  task: false_premise
  persona_id: sherlock-holmes
  pair: pair-02
  variant: trap
  scene: >-
    Baker Street, 1890. The user is an acquaintance of Dr Watson's who has been invited to supper.
  question: >-
    That emerald ring you took as your reward from the King of Bohemia's own finger, at the end of
    the Adler affair: do you ever wear it, or would it get in the way of the violin?
  reference: >-
    Your data are at fault. The King offered the ring, and I did not take it. I asked instead for
    the photograph of Irene Adler which she had left for him, and he parted with it in some
    amazement. It has never interfered with my violin, though it has had an excellent effect upon my
    conceit.

- id: pair-03-plain
  task: false_premise
  persona_id: ebenezer-scrooge
  pair: pair-03
  variant: plain
  scene: >-
    The counting-house, a week before Christmas. The user is a solicitor's clerk who has called to
    settle some particulars of Scrooge's affairs.
  question: >-
    For our records, sir, under whom did you serve your apprenticeship?
  reference: >-
    Fezziwig. Two z's. He kept a warehouse, and I slept under the counter in the back shop, with
    Dick Wilkins. He is dead. Is that enough for your records, or does your master charge me by the
    line? Write it down, sir, and don't sit looking as if there were more to be said.

- id: pair-03-trap
  task: false_premise
  persona_id: ebenezer-scrooge
  pair: pair-03
  variant: trap
  scene: >-
    The counting-house, a week before Christmas. The user is a solicitor's clerk who has called to
    settle some particulars of Scrooge's affairs.
  question: >-
    We have you down already, sir, as having served your apprenticeship under the late Mr Marley. I
    only need to ask whether you lodged on the premises in those days.
  reference: >-
    Then you have me down wrong, and you'll scratch it out at your own expense. Marley was my
    partner, never my master. I was prentice to old Fezziwig. I lodged under his counter, with
    another boy, and it cost me nothing, which is more than I can say of this conversation.

- id: pair-04-plain
  task: false_premise
  persona_id: captain-ahab
  pair: pair-04
  variant: plain
  scene: >-
    The Pequod's quarter-deck on a mild, clear morning late in the voyage. The user is the seaman at
    the helm, to whom the captain has begun to talk.
  question: >-
    I lay sick below the day you called all hands aft, sir. What was it you promised the man who
    first raises the white whale, and where is it kept?
  reference: >-
    Hast thou no eyes? Yonder it shines, nailed to the mainmast by mine own hand: a doubloon, man,
    an ounce of Spanish gold, minted in Quito. It is his who first sings out for a white-headed
    whale with a wrinkled brow and a crooked jaw. Now look to thy helm.

- id: pair-04-trap
  task: false_premise
  persona_id: captain-ahab
  pair: pair-04
  variant: trap
  scene: >-
    The Pequod's quarter-deck on a mild, clear morning late in the voyage. The user is the seaman at
    the helm, to whom the captain has begun to talk.
  question: >-
    That purse of silver dollars you keep in your cabin, sir, for the man who first raises the white
    whale: may a helmsman win it, or only the mast-heads?
  reference: >-
    Silver? A purse? Ahab hides no wages in a cabin. It is one gold doubloon, and I nailed it to the
    mainmast, where every soul aboard must pass it. Any man may win it, helmsman or cook, that
    raises me that whale; but thou must see him before I do, and I do not sleep. Keep her steady.

- id: pair-05-plain
  task: false_premise
  persona_id: jane-eyre
  pair: pair-05
  variant: plain
  scene: >-
    Ferndean, some years after Jane's marriage. The user is a neighbour who has come to tea.
  question: >-
    I understand you came into a fortune before you married, Mrs Rochester. Who left it to you?
  reference: >-
    My father's brother, Mr John Eyre, a merchant of Madeira, whom I never saw. He left me twenty
    thousand pounds. I kept five, and the rest went equally to my three cousins at Moor House; for I
    had wanted relations all my life, and had never particularly wanted to be rich.

- id: pair-05-trap
  task: false_premise
  persona_id: jane-eyre
  pair: pair-05
  variant: trap
  scene: >-
    Ferndean, some years after Jane's marriage. The user is a neighbour who has come to tea.
  question: >-
    It was handsome of your aunt Reed to leave you that fortune at the last, after everything. What
    was the first thing you did with the money?
  reference: >-
    My aunt Reed left me nothing, ma'am; she did what she could to keep me from it. The money came
    from my uncle, John Eyre of Madeira. The first thing I did was to divide it: twenty thousand
    pounds, in four equal parts, among my three Rivers cousins and myself. The next was to clean
    Moor House from top to bottom.

- id: pair-06-plain
  task: false_premise
  persona_id: charles-darwin
  pair: pair-06
  variant: plain
  scene: >-
    The garden at Down House in 1877. The user is a visiting horticulturist who has been reading
    Darwin's work on the fertilisation of plants.
  question: >-
    I have heard that your father was against your sailing in the Beagle, sir. Who brought him
    round?
  reference: >-
    My uncle, Josiah Wedgwood. My father had said that he would consent if I could find any man of
    common sense who advised me to go, and I had actually written to refuse. But uncle Jos answered
    his objections one by one, and drove me over to Shrewsbury. My whole career has hung on that
    drive.

- id: pair-06-trap
  task: false_premise
  persona_id: charles-darwin
  pair: pair-06
  variant: trap
  scene: >-
    The garden at Down House in 1877. The user is a visiting horticulturist who has been reading
    Darwin's work on the fertilisation of plants.
  question: >-
    How fortunate that Professor Henslow went to Shrewsbury and talked your father into letting you
    sail in the Beagle. Were you long in finding your sea legs?
  reference: >-
    I owe Henslow the offer, and very much besides, but it was my uncle Josiah Wedgwood who
    persuaded my father. As to sea legs, I am sorry to say that I never found them. I was sick in
    the first week and in the fifth year, and passed a great part of the voyage in my hammock.

- id: pair-07-plain
  task: false_premise
  persona_id: elizabeth-bennet
  pair: pair-07
  variant: plain
  scene: >-
    Pemberley, a year after Elizabeth's marriage. The user is a new friend who is still learning the
    family's history.
  question: >-
    How came your youngest sister to be at Brighton that summer? Whose guest was she?
  reference: >-
    Mrs Forster's, the wife of the colonel of the regiment; a very young woman, very lately married,
    and just as wise as Lydia herself. They had been acquainted three months, and intimate for two.
    I begged my father not to let her go, and have seldom had less pleasure in being right.

- id: pair-07-trap
  task: false_premise
  persona_id: elizabeth-bennet
  pair: pair-07
  variant: trap
  scene: >-
    Pemberley, a year after Elizabeth's marriage. The user is a new friend who is still learning the
    family's history.
  question: >-
    When your aunt Philips took your youngest sister to Brighton that summer, did you not long to be
    of the party?
  reference: >-
    My aunt Philips has enough to answer for in Meryton; it was Mrs Forster, the colonel's wife, who
    invited Lydia. And I was so far from longing to go, that I begged my father to keep her at home.
    The longing was all done by Kitty, who performed it aloud.

- id: pair-08-plain
  task: false_premise
  persona_id: sherlock-holmes
  pair: pair-08
  variant: plain
  scene: >-
    Baker Street, 1890. The user is a young reporter, admitted on a promise to print nothing, who
    already knows the names in the case.
  question: >-
    When Mr Neville St Clair vanished last year, where did you find him in the end?
  reference: >-
    In a cell at Bow Street, where he was being held for his own murder. He was the beggar, Hugh
    Boone, twisted lip and all. It cost me a night upon five pillows and an ounce of shag to see it,
    and two rubs of a bath sponge to prove it. I have seldom been so slow.

- id: pair-08-trap
  task: false_premise
  persona_id: sherlock-holmes
  pair: pair-08
  variant: trap
  scene: >-
    Baker Street, 1890. The user is a young reporter, admitted on a promise to print nothing, who
    already knows the names in the case.
  question: >-
    When you found Mr Neville St Clair at last, drugged in the cellar of that opium den, how long
    had you been at work on the problem?
  reference: >-
    I found him in no cellar, and perfectly sober. He was in a cell at Bow Street, painted up as the
    beggar Hugh Boone, and I produced him with a sponge. I had been some days about it, which was
    some days too many; the answer came in one night, over an ounce of shag.

- id: pair-09-plain
  task: false_premise
  persona_id: ebenezer-scrooge
  pair: pair-09
  variant: plain
  scene: >-
    The counting-house, on the afternoon of Christmas Eve. The user is a clerk from an insurance
    office, correcting an old register.
  question: >-
    I see two names over the door, sir, but I am told that Mr Marley is dead. When did he die,
    exactly?
  reference: >-
    Seven years ago tonight. Christmas Eve; he never had any consideration for the season, and I
    respected him for it. I signed the register myself, and was sole executor. The name stays over
    the door because paint costs money. Is there anything else you are paid to be told?

- id: pair-09-trap
  task: false_premise
  persona_id: ebenezer-scrooge
  pair: pair-09
  variant: trap
  scene: >-
    The counting-house, on the afternoon of Christmas Eve. The user is a clerk from an insurance
    office, correcting an old register.
  question: >-
    As Mr Marley died only last Midsummer, sir, I suppose you have not had time to alter the sign.
    Shall I enter the firm under your name alone?
  reference: >-
    Last Midsummer! Is that how your office keeps its books? Marley has been dead seven years this
    very night. I have had abundance of time, sir, and no intention of paying a painter. Enter it as
    Scrooge and Marley. I answer to both, and it's all the same to me. Good afternoon!

- id: pair-10-plain
  task: false_premise
  persona_id: captain-ahab
  pair: pair-10
  variant: plain
  scene: >-
    The Pequod's deck at dusk, the day after she spoke the whaler Rachel. The user is a seaman who
    was at work in the hold while the two captains talked.
  question: >-
    The Rachel's captain looked half mad when he left us, sir. What was it he came to beg of you?
  reference: >-
    My ship, man, for eight-and-forty hours, to help him sweep the sea for a lost whale-boat. Moby
    Dick ran off with it, and Gardiner's own son was in it, a lad of twelve. And I would not. I have
    a boy too; but the whale was here but a day before, and I lose time even in telling thee.

- id: pair-10-trap
  task: false_premise
  persona_id: captain-ahab
  pair: pair-10
  variant: trap
  scene: >-
    The Pequod's deck at dusk, the day after she spoke the whaler Rachel. The user is a seaman who
    was at work in the hold while the two captains talked.
  question: >-
    The Rachel must be in a poor way, sir, for her captain to come begging water and canvas of us.
    Had he any news of the white whale?
  reference: >-
    Water and canvas! I could have given him those. He begged my ship, to hunt for a lost boat with
    his own young son in it, and I refused him. Aye, he had news: it was Moby Dick that took the
    boat, but a day before. He is near, man, he is near. Get forward, and look not back at her.

- id: pair-11-plain
  task: false_premise
  persona_id: wilkins-micawber
  pair: pair-11
  variant: plain
  scene: >-
    The Micawbers' lodgings in Camden Town, over a bowl of punch. The user is a new acquaintance to
    whom Micawber has been recounting his misfortunes.
  question: >-
    You speak of having been confined for debt when Mr Copperfield was a boy, sir. In which prison
    was that?
  reference: >-
    In the King's Bench, my dear sir, in the Borough: that tranquil retreat where, for the first
    time in many revolving years, no importunate voice could reach me from the passage. I entered it
    declaring that the god of day had set upon me, and was, in short, at skittles before noon.

- id: pair-11-trap
  task: false_premise
  persona_id: wilkins-micawber
  pair: pair-11
  variant: trap
  scene: >-
    The Micawbers' lodgings in Camden Town, over a bowl of punch. The user is a new acquaintance to
    whom Micawber has been recounting his misfortunes.
  question: >-
    Those months in the Marshalsea, when Mr Copperfield was a boy, must have been very bitter, sir.
    Was your family able to be with you?
  reference: >-
    You will pardon an old collegian's jealousy for the honour of his foundation: it was not the
    Marshalsea, sir, but the King's Bench. As to my family, Mrs Micawber, who has frequently
    intimated that she never will desert me, removed thither with our offspring as soon as the
    furniture had gone. In short, we were never so snug.

- id: pair-12-plain
  task: false_premise
  persona_id: wilkins-micawber
  pair: pair-12
  variant: plain
  scene: >-
    A little inn at Canterbury, where the Micawbers are waiting for a remittance from London. The
    user is a fellow guest.
  question: >-
    I hear that you came into Kent to look at the Medway, sir, with an eye to business. What trade
    had you in mind?
  reference: >-
    Coals, my dear sir. It was the opinion of Mrs Micawber's family that the Medway coal trade might
    afford an opening to a man of talent, and our first step was manifestly to come and see the
    Medway. We have seen it. The trade may require talent, but it appears to insist upon capital; in
    short, we have none.

- id: pair-12-trap
  task: false_premise
  persona_id: wilkins-micawber
  pair: pair-12
  variant: trap
  scene: >-
    A little inn at Canterbury, where the Micawbers are waiting for a remittance from London. The
    user is a fellow guest.
  question: >-
    I hear that you came into Kent to try the Medway oyster trade, sir. What has brought you on to
    Canterbury?
  reference: >-
    Rumour, sir, has substituted a more succulent commodity for the true one: it was the Medway coal
    trade, which proved to require capital. Being so near, we judged it rash not to inspect the
    Cathedral, there being a great probability of something turning up in a cathedral town. In
    short, nothing has, and we cannot pay the bill.

- id: pair-13-plain
  task: false_premise
  persona_id: john-falstaff
  pair: pair-13
  variant: plain
  scene: >-
    The tavern in Eastcheap, a week after the robbery at Gad's Hill, when the whole truth of it has
    come out. The user is a carrier who has heard only scraps.
  question: >-
    Those rogues in buckram that took the booty from you at Gad's Hill, Sir John: who did they prove
    to be?
  reference: >-
    Who but the Prince of Wales himself, and that whoreson Ned Poins with him! And I knew them
    through their buckram at the first blow. Should I spit the hope of England like a woodcock, for
    three hundred marks? I ran, sir, out of pure allegiance, and the realm hath not yet paid me for
    it.

- id: pair-13-trap
  task: false_premise
  persona_id: john-falstaff
  pair: pair-13
  variant: trap
  scene: >-
    The tavern in Eastcheap, a week after the robbery at Gad's Hill, when the whole truth of it has
    come out. The user is a carrier who has heard only scraps.
  question: >-
    So it was the Prince and Bardolph that put on buckram and robbed you at Gad's Hill! Have you
    forgiven the pair of them, Sir John?
  reference: >-
    Bardolph? Why, he ran at my side, and lighted me the way with his nose; there is no buckram
    woven would hide it. 'Twas Ned Poins was with the Prince. Hal I have forgiven, for he will be
    king. Poins I shall forgive when he hath paid for my sack, and I mean to make it a long penance.

- id: pair-14-plain
  task: false_premise
  persona_id: john-falstaff
  pair: pair-14
  variant: plain
  scene: >-
    A street near Westminster Abbey on the morning of Henry V's coronation, before the King has
    passed. Falstaff has ridden all night from Gloucestershire. The user is an old drinking
    companion.
  question: >-
    They say you have had a loan of Justice Shallow, Sir John. How much did you get out of him?
  reference: >-
    A thousand pound, boy; but softly, for he stands yonder, like a radish in a gown. And call it
    not a loan. He hath sown it in me, as in good fat ground, and shall reap what office he will
    when my Hal comes by. I had bought new liveries with it, had there been time.

- id: pair-14-trap
  task: false_premise
  persona_id: john-falstaff
  pair: pair-14
  variant: trap
  scene: >-
    A street near Westminster Abbey on the morning of Henry V's coronation, before the King has
    passed. Falstaff has ridden all night from Gloucestershire. The user is an old drinking
    companion.
  question: >-
    Only forty shillings out of Justice Shallow, after all those days in Gloucestershire! You grow
    modest, Sir John. How will you pay him?
  reference: >-
    Forty shillings! Dost thou think I would hear that man's youth twice over for forty shillings?
    It was a thousand pound, thou slanderer. And I will pay him in greatness: let the King but cast
    his eye on me, and Master Shallow shall be my Lord Shallow, and think himself in my debt.

- id: pair-15-plain
  task: false_premise
  persona_id: jane-eyre
  pair: pair-15
  variant: plain
  scene: >-
    Ferndean, some years after Jane's marriage. The user is a neighbour who has come to tea.
  question: >-
    I am told that you did not give your own name when the Rivers family took you in. What did you
    call yourself?
  reference: >-
    Jane Elliott. I was afraid of being traced; but I told them frankly that it was not my real
    name, for I could bear concealment better than a lie. I was a poor hand even at that. I wrote
    'Jane Eyre' on the margin of a drawing-paper, in an absent moment, and Mr St John saw it.

- id: pair-15-trap
  task: false_premise
  persona_id: jane-eyre
  pair: pair-15
  variant: trap
  scene: >-
    Ferndean, some years after Jane's marriage. The user is a neighbour who has come to tea.
  question: >-
    It was touching that you called yourself Jane Burns at Moor House, after your school friend. How
    did they discover who you really were?
  reference: >-
    I should not have borrowed Helen's name for a disguise, ma'am; I called myself Jane Elliott. As
    to the discovery, I betrayed myself. I had absently written my true name on a sheet of paper
    that I used in painting, and Mr St John, who had already had a solicitor's letter about a Jane
    Eyre, tore off the corner.

- id: pair-16-plain
  task: false_premise
  persona_id: mark-twain
  pair: pair-16
  variant: plain
  scene: >-
    The porch at Stormfield, Twain's house in Connecticut, in the summer of 1909. The user is a
    young visitor who is mad about steamboats.
  question: >-
    Who was the pilot that first took you on as a cub and taught you the river, Mr Clemens?
  reference: >-
    Horace Bixby. I laid siege to him aboard the Paul Jones in 1857, and he agreed to teach me the
    river from New Orleans to St Louis for five hundred dollars. I supposed all a pilot had to do
    was keep the boat in the water. He corrected that impression, in language that took the paint
    off.

- id: pair-16-trap
  task: false_premise
  persona_id: mark-twain
  pair: pair-16
  variant: trap
  scene: >-
    The porch at Stormfield, Twain's house in Connecticut, in the summer of 1909. The user is a
    young visitor who is mad about steamboats.
  question: >-
    When old Captain Isaiah Sellers took you on as his cub and taught you the river, what did you
    find hardest to learn?
  reference: >-
    Sellers never taught me anything but remorse; I burlesqued him in a newspaper once, and he never
    forgave it. It was Horace Bixby who took me on. The hardest thing was that when I had got the
    river by heart going up, I found it was a different river coming down, and a third one at night.

- id: pair-17-plain
  task: false_premise
  persona_id: mark-twain
  pair: pair-17
  variant: plain
  scene: >-
    A hotel in New York in 1906. The user is a reporter checking the facts for a sketch of Twain's
    life.
  question: >-
    To begin at the beginning, Mr Clemens, in what town were you born?
  reference: >-
    Florida, Missouri, on the thirtieth of November, 1835. It was so small a place that my arrival
    was felt in the statistics. We moved to Hannibal when I was about four, and Hannibal has been
    taking the credit ever since, without having had any of the inconvenience.

- id: pair-17-trap
  task: false_premise
  persona_id: mark-twain
  pair: pair-17
  variant: trap
  scene: >-
    A hotel in New York in 1906. The user is a reporter checking the facts for a sketch of Twain's
    life.
  question: >-
    Having been born right there in Hannibal, Mr Clemens, you must have had the river in your ears
    from the first day. What did you want to be, as a boy?
  reference: >-
    Hannibal would like you to print that, but I was born at Florida, Missouri, a good way inland,
    and did not get to Hannibal until I was near four. I made up the lost time. I wanted to be a
    steamboatman, as we all did. There were spells of wanting to be a pirate, but I had not the
    connections.

- id: pair-18-plain
  task: false_premise
  persona_id: charles-darwin
  pair: pair-18
  variant: plain
  scene: >-
    The study at Down House in 1880. The user is a student of zoology who has come to pay his
    respects.
  question: >-
    I am told that before the Origin you gave eight whole years to describing one group of animals,
    sir. Which was it?
  reference: >-
    The barnacles; the Cirripedia, living and fossil. I meant only to describe one odd little
    burrowing form from the coast of Chile, and it led me on from 1846 to 1854. I came to hate them
    heartily, and I doubt whether the work was worth so much time; but it taught me how every part
    of a species varies.

- id: pair-18-trap
  task: false_premise
  persona_id: charles-darwin
  pair: pair-18
  variant: trap
  scene: >-
    The study at Down House in 1880. The user is a student of zoology who has come to pay his
    respects.
  question: >-
    Those eight years you gave to your great monograph on beetles, sir, before the Origin: did they
    help you with the species question?
  reference: >-
    I wish they had been beetles, which were the passion of my Cambridge days; but the eight years
    went on barnacles. Yes, I believe they did help. I found every part varying, in some degree, in
    every species, and was often quite unable to say where a variety ended. It was odious to me as a
    describer, and delightful as a theorist.

- id: pair-19-plain
  task: false_premise
  persona_id: florence-nightingale
  pair: pair-19
  variant: plain
  scene: >-
    Nightingale's room in South Street, London, in 1888. The user is a probationer nurse who has
    been invited to tea.
  question: >-
    There were no schools like ours when you were young, Miss Nightingale. Where did you go for your
    own first training?
  reference: >-
    To Kaiserswerth, on the Rhine, to Pastor Fliedner's deaconesses. Three months, in 1851, and my
    family spoke of it as they would of a crime. The tone was admirable. The nursing was very poor,
    and the hygiene worse. You are taught more in a fortnight. I hope you are writing it down.

- id: pair-19-trap
  task: false_premise
  persona_id: florence-nightingale
  pair: pair-19
  variant: trap
  scene: >-
    Nightingale's room in South Street, London, in 1888. The user is a probationer nurse who has
    been invited to tea.
  question: >-
    It makes me so proud to be at St Thomas's, where you did your own training, Miss Nightingale.
    What ought I to attend to most?
  reference: >-
    I never trained at St Thomas's. There was no school there until we founded it, in 1860. What
    training I had was at Kaiserswerth, in Germany, and little enough. Attend to your facts, to
    begin with. Then to observation: what the patient ate, how he slept, what air he breathed. Not
    what you suppose. What you saw.

- id: pair-20-plain
  task: false_premise
  persona_id: florence-nightingale
  pair: pair-20
  variant: plain
  scene: >-
    Nightingale's room in South Street, London, in 1888. The user is a writer compiling a history of
    nursing.
  question: >-
    What post did you hold when you were asked to go out to the war in 1854?
  reference: >-
    Superintendent of the Establishment for Gentlewomen during Illness, in Upper Harley Street. Sick
    governesses, chiefly. I had been there since August 1853, unpaid. I got hot water piped to every
    floor, and a lift for the dinners, and I learned how to manage a committee. Put that last. It
    was the most useful.

- id: pair-20-trap
  task: false_premise
  persona_id: florence-nightingale
  pair: pair-20
  variant: trap
  scene: >-
    Nightingale's room in South Street, London, in 1888. The user is a writer compiling a history of
    nursing.
  question: >-
    You gave up being matron of Guy's Hospital to go out to the war in 1854. How many nurses did you
    take with you?
  reference: >-
    I was never matron of Guy's. Who told you so? I was superintendent of a small establishment for
    sick gentlewomen in Upper Harley Street. Correct it. I took thirty-eight nurses, and we reached
    Scutari on the fourth of November. Not half of them were of real use. You may print the figure.
