- rule:
    name: V001
    message: This line is over 200 characters. Choose its words in Python, or break it.
    flags: re.M
    patterns: ["^[^\\n]{201,}"]
