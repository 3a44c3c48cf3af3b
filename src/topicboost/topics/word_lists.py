"""What we add to the published lists of function words, and what we take out of them."""

_ENGLISH = """
    the an and or but nor so yet if then else than as because since while although though unless until
    whether of in on at by for with without from to into onto upon about above below over under between
    among through during before after against within across along around out off up down via per me my
    mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
    it its itself they them their theirs themselves this that these those who whom whose which what
    whatever when where why how there here someone something somebody anyone anything anybody everyone
    everything nothing am is are was were be been being have has had having do does did doing done get
    gets got will would shall should can cannot could may might must dont doesnt didnt im ive re not no
    yes any some all both each every either neither none other others another such same own much many
    more most less few very too also just only even still already again ever never always often however
    therefore thus quite rather really perhaps maybe well now one two say says said please thanks etc mr
    mrs ms http https www nbsp quot amp lt gt href people person thing things way ways lot time think
    thought know knew like want need see seem seems make makes made go goes going went come take took
    give put let tell told use used using mean sure actually probably
    com org edu html htm writes wrote
"""
_CHINESE = """
    我们 你们 他们 她们 它们 咱们 自己 大家 别人 有人 这个 那个 这些 那些 这样 那样 这种 那种 这么
    那么 这里 那里 这是 这次 什么 怎么 怎样 如何 为什么 哪些 其他 其它 其中 一个 一些 一种 一样 一下
    一次 一点 一直 一定 一般 每个 有些 有的 所有 任何 很多 许多 各种 就是 还是 不是 只是 都是 也是
    而是 没有 还有 只有 可以 可能 能够 应该 必须 不能 不会 不要 已经 曾经 正在 因为 所以 因此 由于
    但是 可是 不过 然而 虽然 尽管 如果 只要 而且 并且 或者 以及 于是 然后 甚至 同时 另外 此外 对于
    关于 为了 通过 根据 按照 之后 之前 之间 以后 以前 以上 以下 时候 现在 目前 当时 非常 十分 比较
    其实 当然 进行 表示 认为 觉得 知道 起来 出来 的话 来说 看到 告诉 真正 存在 一天 一位 一名 一家
    一座 一条 一场
"""
# The published Thai list comes from newspapers. These are the pronouns and particles of speech.
_THAI = """
    ครับ ค่ะ คะ คับ ค่า จ้า จ้ะ จ๊ะ นะ น่ะ นะคะ นะครับ สิ ซิ ล่ะ หละ แหละ เถอะ เหอะ หรอ เหรอ หรอก ไหม มั้ย มั๊ย
    ป่ะ ปะ อะ อ่ะ อ่า วะ ว่ะ เนี่ย เนอะ หน่อย บ้าง จัง เอา ผม ฉัน ดิฉัน กู มึง คุณ เธอ มัน แก เค้า ท่าน หนู
    พวก ใคร ไหน ที่ไหน ทำไม ยังไง ไง อย่างไร เท่าไหร่ กี่ นี่ นั่น โน่น อัน ตอน ตอนนี้ แค่ เท่านั้น กำลัง เพิ่ง
    สามารถ ควร ได้แก่ เพียง จน ถ้าหาก หรือไม่ เหมือน อย่า เดี๋ยว จริง จริงๆ มากๆ อื่น อื่นๆ ละ บน ณ ขอบคุณ รบกวน
    ช่วย สวัสดี ด่วน กุ มุง เมิง พี่ น้อง เรย เด่ว เด๋ว แร้ว ก้อ ชั้น
"""
_RUSSIAN = """
    какие каким каких какое какого каком какую каков какова каково чей чья чье чьи моего моей моем моему моих
    мою твоего твоей твоем твоих твою вашего вашей нашего нашей таким таких такого такую могла могли можем
    можете можешь нужен нужна нужны хочу хочет хотите ль ага угу чё че чо щас либо кое ко давай давайте кстати
    неужели котором которую которое которым которому
"""
FUNCTION_WORDS = frozenset((_ENGLISH + _CHINESE + _THAI + _RUSSIAN).split())
"""Left out whatever the languages found."""

_NOUNS = """
    вода война глаз голова голос город дверь деньги дом дорога душа жена женщина жизнь земля имя книга комната
    лицо мать машина мир москва народ нога ночь окно отец плечо работа работать ребенок россия рука русский
    свет стол страна улица
    gott recht rechte startseite suche uhr
    essai force parole pièce retour valeur
    acuerdo cuenta empleo pais trabajo valor
    apoio conselho grupo nome obra povo sistema trabalho viagem
    anticipo attesa città comprare consiglio gruppo lavoro nome paese scopo titolo vita
"""
CONTENT_WORDS = frozenset(_NOUNS.split())
"""Nouns that the published lists hold, and that could well be what a topic is about."""
