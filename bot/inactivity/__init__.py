"""Warn about inactive issues and close them, taking account of whose turn it is to reply.

`decision` puts together `countdown` (silence and warnings), `turn` and `exemptions`; none of them
does I/O. `plan` decides for a stored tracker, `sweep` goes through that plan, `acts` carries out
one decision, and `messages` words it. The countdown is read from the thread alone, so losing the
database cannot shorten it.
"""
