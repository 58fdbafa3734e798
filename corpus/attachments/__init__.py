"""Read what reporters attach: screenshots and logs.

`links` finds them, `download` fetches them, `ocr` and `layout` turn a picture into lines, and
`reader` stores the text with its thread.
"""
