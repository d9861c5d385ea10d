"""The rules, as pure functions: `play(spec, replies) -> State`.

Nothing here knows the time, the order in which replies came, or who is on the other side.

    rules3/       the rules that new runs play
    sealed/       the engine of rules 1 and 2, which stored runs and exports keep
    engines.py    what an engine does, and the one function that picks it
    the rest      the words that engines share with the edges: wants, replies and states
"""

from tournaments.protocol.engines import play
from tournaments.protocol.spec import RULES, Seat, Spec
from tournaments.protocol.states import State

__all__ = ["RULES", "Seat", "Spec", "State", "play"]
