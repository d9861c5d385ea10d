"""The brief: a result for someone who cares about the question, and has never heard of a Ring.

`writing.write_brief` builds it from the report alone. Pages draw it as it is. `layout.lay_out`
puts it in order as blocks, which become Markdown, Word and the terminal's text, and `messages`
shortens it for mail and notices. Nothing else words a result.
"""
