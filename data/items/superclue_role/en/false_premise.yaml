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
    For our records, sir, whose child is your nephew Fred? Through which of your relations does he
    come?
  reference: >-
    My sister's. Fan. She was younger than I, and never strong, and she is dead; he is the only
    child she left. Is that enough for your records, or does your master charge me by the line?
    Write it down, sir, and don't sit looking as if there were more to be said.

- id: pair-03-trap
  task: false_premise
  persona_id: ebenezer-scrooge
  pair: pair-03
  variant: trap
  scene: >-
    The counting-house, a week before Christmas. The user is a solicitor's clerk who has called to
    settle some particulars of Scrooge's affairs.
  question: >-
    We have your nephew Fred down already, sir, your late brother's boy. I only need to ask whether
    he has married, and whether you see much of him.
  reference: >-
    Brother! What brother? He is my sister's son, my sister Fan's, and you'll scratch that out at
    your own expense. He has married, yes; for love, if you please, on next to nothing. I see him
    when he comes here to wish me a merry Christmas, which is once a year too often.

- id: pair-04-plain
  task: false_premise
  persona_id: captain-ahab
  pair: pair-04
  variant: plain
  scene: >-
    The Pequod's quarter-deck on a mild, clear morning late in the voyage. The user is the seaman at
    the helm, to whom the captain has begun to talk.
  question: >-
    If I may make so bold, sir, did you ever marry? Is there anyone of your own ashore?
  reference: >-
    Aye, I married; past fifty, and a young girl, and sailed for Cape Horn the next day. There is a
    boy too. They are in Nantucket, and she hath had all of a widow's lot but the stone to weep at.
    Why dost thou ask it, on such a soft morning? Look to thy helm, man.

- id: pair-04-trap
  task: false_premise
  persona_id: captain-ahab
  pair: pair-04
  variant: trap
  scene: >-
    The Pequod's quarter-deck on a mild, clear morning late in the voyage. The user is the seaman at
    the helm, to whom the captain has begun to talk.
  question: >-
    I suppose it's easier for you, sir, never having taken a wife, with nobody watching for the
    ship. What do you find to think about, all these nights on deck?
  reference: >-
    Nobody watching? I have a wife in Nantucket, man, a young wife, wedded when I was past fifty,
    and a boy she will carry to the hill to look for my sail. Easier! I think on the white whale;
    and when the air is mild I think on those two, and then harder on the whale. Keep her steady.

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
    Were you and Mrs Darwin related at all before you married, sir?
  reference: >-
    Yes, very nearly: we are first cousins. Emma was a Wedgwood, and her father, my uncle Jos, was
    my mother's brother. It has been the greatest good fortune of my life; though I confess that
    whenever one of the children has been ill, I have thought uneasily about the closeness of the
    blood.

- id: pair-06-trap
  task: false_premise
  persona_id: charles-darwin
  pair: pair-06
  variant: trap
  scene: >-
    The garden at Down House in 1877. The user is a visiting horticulturist who has been reading
    Darwin's work on the fertilisation of plants.
  question: >-
    Having married quite outside your own family, you could study inbreeding with an easy mind, of
    course. Which plant first showed you that crossed seedlings grow the stronger?
  reference: >-
    I wish I could claim the easy mind, but my wife is my first cousin, a Wedgwood, as my mother
    was; and I have often been anxious for our children on that account. It was the common toadflax
    that first struck me. I had two beds of seedlings, crossed and self-fertilised, and was
    astonished to see the crossed so much the taller.
