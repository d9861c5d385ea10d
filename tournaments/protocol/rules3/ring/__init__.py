"""The rules of one Ring: find the camps, hold a contest only between rivals, and test the answer.

1. Draft.      Each seat answers alone. Equal texts or answers are one position.    drafting.py
2. Map.        One neuron proposes the camps. Ballots confirm them in 3 and 5.      draft_map.py
3. Contest.    Rivals meet in reshuffled knockout rounds, until one wins N of M.    contest.py
4. Combine.    An editor writes one answer from the winning camp.                   combined_text.py
5. Test.       Each judge gets the answer beside a draft. A rival leads back to 3.  answer_test.py
6. Challenge.  A judge who objects withdraws, or writes a challenger.               challenge.py
7. Grade.      Code says how far the result can be trusted.                         grade.py

`course.py` puts these in order. Each step asks for all of its replies at once, as one wave, and
raises `Waiting` while any is missing. The run is played afresh whenever more are in.
"""
