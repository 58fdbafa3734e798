"""Let a language model judge, if the operator names one. It chooses; it does not write.

`judge` and `guard` ask it, through `model`, which decides whether a call may be made. May import
`bot.advice`, `bot.render` and `bot.settings`.
"""
