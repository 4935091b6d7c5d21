"""The one place that answers "is this 200 a real page?".

`check.AnswerCheck` is asked about every answer, and uses the other modules.
A *wall* is an error, a bot check or a teaser that comes in a page's place.
"""
