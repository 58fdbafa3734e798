"""Let a language model judge, if the operator names one. It chooses; it does not write.

`model` asks it, with a prompt from `prompt` or `guard`, if a call may be made. May import
`bot.advice`, `bot.render` and `bot.settings`.
"""
