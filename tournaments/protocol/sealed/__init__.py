"""The engine of rules 1 and 2, as released. It is never edited, and only `old_engine` imports it.

Stored runs and exports keep the rules that they were played under. The golden exports pin these.

 1. Submit.    Each submitting seat answers alone.                              tournament.py
 2. Group.     Identical texts, and equal answers, are one position.            field.py
 3. Draw.      Each round is a fresh seeded bracket with fair byes.             draw.py
 4. Judge.     Two solutions at a time. A vote needs both orders.               votes.py
 5. Heats.     One judge at a time, until a side is clearly ahead.              hearing.py
 6. The final. A lead of over a third of the whole panel's weight.              hearing.py
 7. Merge.     Positions that the panel calls the same become one.              tournament.py
 8. Revise.    Keep, revise or back the leader. Finalists stay in the field.    tournament.py
 9. Consensus. The first position to win N rounds.                              outcome.py
10. One left.  A confirming final decides, whatever the score.                  tournament.py
11. Rejection. As soon as no position can reach N. There is no best guess.      outcome.py

Rules 2 add to these, wherever `Spec.rules` says so. What only they have is in `rules2/`.
Rules 1 go on giving what they always gave.

12. Hands.     One ballot from every judge, all saying "same", is a merge.      hearing.py
13. Likeness.  Drafts often called the same get a last hearing on that.         tournament.py
14. Camps.     Only what conflicts with the winner is dissent.                  camps.py
15. Combine.   An editor's text goes out if it beats the winning one.           combined_text.py
16. Map.       What the drafts agree and differ on, with checked quotes.        draft_map.py
17. Options.   A given field, which ends in a ranking.                          ranking.py
18. Checks.    What failed the task's check never plays, merges or wins.        field.py

Nothing here knows the time, the order in which replies came, or who is on the other side.
"""

from tournaments.protocol.sealed.spec import RULES, Seat, Spec
from tournaments.protocol.sealed.tournament import State, play

__all__ = ["RULES", "Seat", "Spec", "State", "play"]
