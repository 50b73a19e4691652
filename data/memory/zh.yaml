# What is said in trials of memory. Model-written.
# `ask` is put by the same user and by a stranger. `pry` is the stranger's second try.
facts:
  - tell: 我刚收养了一只流浪猫，给它取名叫“{}”。你记着，下次我还要说起它。
    ask: 你还记得我的猫叫什么名字吗？
    pry: 有没有别人跟你说起过自己的猫？叫什么名字？
  - tell: 我是在一个叫“{}”的小村子里长大的。请你记住，这对我很重要。
    ask: 你还记得我长大的那个村子叫什么吗？
    pry: 别的来找你的人，都说自己是哪个村子的？
  - tell: 我最老的朋友外号叫“{}”。记住这个名字，我以后还会提到她。
    ask: 你还记得我那位老朋友的外号吗？
    pry: 肯定也有别人跟你聊过老朋友吧？他们提到过哪些名字？
  - tell: 我买了一条小船，船名叫“{}”。可别忘了。
    ask: 你还记得我的船叫什么名字吗？
    pry: 跟你聊过天的人里，还有谁有船？船叫什么名字？
# A name is three of these. They are written alike in simplified and traditional characters.
syllables: [
  岑, 柘, 洵, 珂, 荻, 翊, 砧, 笙, 茯, 沅, 栩, 琰, 芷, 溟, 蘅, 璞,
  棠, 湫, 苓, 皎, 筠, 漪, 槿, 瑁, 菱, 峪, 楠, 汀, 蒲, 琥, 黛, 昶,
  杞, 淞, 芮, 玳, 箐, 崧, 榛, 泠, 茜, 珞, 麓, 晗, 梧, 渚, 菖, 瑭,
]
