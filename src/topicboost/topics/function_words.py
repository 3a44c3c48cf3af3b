"""Words that never name a topic. They are kept out of topics only, never out of a classifier's words.

A cut by document frequency finds the commonest function words of any language. These lists add the rarer
ones of English and Chinese, which in short or formal texts fall below any sensible cut.
"""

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
FUNCTION_WORDS = frozenset((_ENGLISH + _CHINESE).split())
