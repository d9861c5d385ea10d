"""The rules of a review, which is a Ring's run in the answer form `findings`.

Reviews do not conflict as answers do. Each holds some true findings and some noise, so they are
judged finding by finding.

1. Find.     Each seat lists its findings alone, in parts if the files do not fit.   finding.py
2. Pool.     One neuron says which findings report the same problem.                 pooling.py
3. Examine.  Each judge gives a verdict on each. Split ones go round once more.      examining.py
4. Count.    Code gives each finding its standing, and the review its grade.         counting.py
5. Sum up.   The editor writes a few sentences from the findings that stand.         summary.py
6. Compare.  The table is held against an earlier review's, or an evaluation's list. known.py

`course.py` puts these in order. As in `ring/`, each step asks for its replies as one wave.
"""
