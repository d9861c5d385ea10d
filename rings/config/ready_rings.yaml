# Each has five seats, since four judges with arbitrary tastes agree twice as often as five.
# A bias shapes judging too, so each says where to look first, and leaves the whole job to be done.

document-review:
  title: Review a document
  answer_form: findings
  purpose: >-
    Reviews a proposal, report, policy or contract, and says what is wrong, what is missing and
    what to change.
  criteria: >-
    The best review opens with a verdict, and finds the faults that would change a reader's
    decision, the gravest first. It quotes the words that it objects to, and says how to mend
    them. A fault that is not really in the document counts against a review more than one that
    it misses. Remarks on style count only where the meaning suffers.
  biases:
    - "Figures: Look first at the numbers and dates. Work each one out again, and set it beside
      every other place where it appears."
    - "Sceptic: Ask first what each claim rests on. Point out conclusions that go beyond their
      evidence, and assumptions that are passed off as facts."
    - "Reader: Read first as the person who has to act on this. Note what they could misread, and
      what they would still have to ask."
    - "Risk: Look first for what this commits anyone to, what happens if it goes wrong, and who
      would then bear the cost."
    - "Omissions: Look first for what is not there: the alternative that was not weighed, the cost that
      was not counted, the people who were not asked."
  task: |
    Review this proposal before it goes to the board. Should it be approved as it stands?

    > **Proposal: move customer support to a chat assistant**
    >
    > Support costs us $480,000 a year, for eight agents. In a two-week pilot in August, the assistant closed 70% of the password and delivery questions that were sent to it. We therefore expect it to close 70% of all tickets, and propose to keep three agents.
    >
    > The licence is $9,000 a month, on a three-year contract that cannot be ended early. We will save $300,000 a year, and the one-off setup cost of $120,000 is paid back within five months.
    >
    > Customers like it: 91% of those who finished a chat and filled in the survey were satisfied. We plan to switch on 20 November, ahead of the holiday peak, when tickets triple. The five agents will leave on 31 October. The assistant needs read access to all customer records.

code-review:
  title: Review code
  answer_form: findings
  purpose: >-
    Reviews code or a diff for bugs, security holes and missing tests, and says whether it is fit
    to merge.
  criteria: >-
    The best review says whether to merge, and finds the real defects, the gravest first. For each
    it names the line, gives an input or a sequence of events that shows the defect, and offers a
    fix that works. A defect that is not really there counts against a review more than one that
    it misses. Matters of taste count for nothing.
  biases:
    - "Correctness: First trace the code by hand with real inputs, and then with empty, huge,
      negative and repeated ones."
    - "Security: First follow each value that comes from outside to where it is used. Ask who may
      call this, and what they could reach."
    - "Failure: First ask what happens when two calls overlap, when one is sent twice, and when any
      step fails halfway."
    - "Upkeep: Look first at what the next person will get wrong: misleading names, hidden
      assumptions, and behaviour that no test would catch."
    - "Operator: First picture this in production: its cost at a thousand times the data, and
      whether anyone would notice that it had gone wrong."
  task: |
    Is this endpoint fit to merge?

    Signed-in customers call it to get a refund for one of their orders. Several workers serve it at once.

    ```python
    @app.post("/refunds")
    @login_required
    def refund():
        order_id = request.form["order"]
        amount = float(request.form["amount"])
        order = db.execute(f"SELECT * FROM orders WHERE id = {order_id}").fetchone()
        if amount > order["total"]:
            return {"error": "That is more than the order's total."}, 400
        try:
            payments.refund(order["charge_id"], cents=int(amount * 100))
        except Exception:
            log.info("The refund was slow.")
        db.execute(
            "UPDATE orders SET refunded = ? WHERE id = ?",
            (order["refunded"] + amount, order["id"]),
        )
        db.commit()
        return {"refunded": amount}
    ```

choosing:
  title: Choose between options
  purpose: >-
    Weighs bids, designs or plans against what you need, and says which to take and what would
    change that.
  criteria: >-
    An option that breaks a stated requirement loses to any that meets them all. Among the rest,
    the best serves the stated goal at the lowest whole cost and risk. Go by the facts that are
    given, and not by how well an option is described. A written recommendation names one option,
    its main drawback, and what would change the choice.
  biases:
    - "Requirements: First list what is required, and test each option against each item. Do not
      let a strength make up for a requirement that is missed."
    - "Cost: First work out the whole cost over the whole period, with people's time and the cost
      of leaving."
    - "Risk: First ask how each option fails, how likely that is, and whether the choice can be
      undone."
    - "User: First picture the people who will live with the choice each day, and what they need
      from it."
    - "Challenger: First make the strongest case against the option that looks best, and prefer it
      only if it survives."
  task: |
    How should we back up our clinic's patient database?

    It holds 200 GB. We may lose at most one hour of data, and must be running again within four hours, even if the building burns down. The data must stay in the EU. We have one part-time administrator, and up to €6,000 for the next three years.
  options:
    - A storage box in the server room, with a snapshot every 15 minutes. It costs €1,900 once, and
      a restore takes 20 minutes.
    - A managed service in Frankfurt that copies changes every 5 minutes, and tests a restore each
      month. It costs €140 a month and €600 to set up. A restore to a server of theirs takes two
      hours.
    - A nightly encrypted dump to object storage in Paris, by a script of our own. It costs €15 a
      month, and a restore to a rented server takes three hours.
    - A standby server in Amsterdam that follows ours within seconds, and takes over in 10 minutes.
      It costs €165 a month and €900 to set up.

incident:
  title: Investigate an incident
  purpose: >-
    Works out from logs and notes what happened and why, how sure that is, and what to do next.
  criteria: >-
    The best account gives a timeline, and tells the cause from the trigger and from the symptoms.
    Each claim cites its evidence, and says whether it is shown or inferred. It says which other
    explanations the evidence rules out, what is still unknown, and what to do now and for good.
    A confident cause that the evidence does not bear out is worse than an honest “not known”.
  biases:
    - "Timeline: First put the events in order, and find the earliest sign of trouble. A cause
      cannot come after its effect."
    - "Changes: First look for what changed: releases, settings, jobs, traffic and expiry dates,
      including changes that seemed harmless at the time."
    - "Sceptic: First try to disprove the obvious explanation. Look for evidence that should be
      there if it were true, and is not."
    - "Impact: First establish who and what was affected, for how long, and whether data was lost
      or exposed. Count, and do not guess."
    - "Prevention: First ask why the safeguards did not catch this, and what would stop the whole
      kind of failure from coming back."
  task: |
    Why did checkout fail on 12 March, and what should we do?

    It was down for about twenty minutes. The team blames that morning's release.
  files:
    checkout.log: |
      2025-03-12T08:55:00Z db       INFO  connections=31/100 slowest_query=0.2s
      2025-03-12T09:00:02Z reports  INFO  job=quarterly_export started host=db-primary (db-replica is down for upkeep)
      2025-03-12T09:00:04Z db       INFO  pid=7741 user=reports LOCK TABLE orders IN SHARE MODE
      2025-03-12T09:00:31Z checkout WARN  version=4.17 INSERT INTO orders waited 25s
      2025-03-12T09:01:10Z db       WARN  connections=74/100 waiting_on_pid_7741=43
      2025-03-12T09:01:48Z checkout ERROR version=4.17 status=503 no free database connection
      2025-03-12T09:03:00Z deploy   INFO  checkout 4.17 -> 4.18 (new wording on the receipt)
      2025-03-12T09:03:41Z checkout ERROR version=4.18 status=503 no free database connection
      2025-03-12T09:05:00Z db       WARN  connections=100/100 waiting_on_pid_7741=69
      2025-03-12T09:06:15Z payments WARN  17 cards charged with no matching order
      2025-03-12T09:08:00Z alerts   PAGE  checkout error rate above 50% for 5 minutes
      2025-03-12T09:14:20Z deploy   INFO  checkout 4.18 -> 4.17 (rollback)
      2025-03-12T09:16:05Z checkout ERROR version=4.17 status=503 no free database connection
      2025-03-12T09:21:37Z reports  INFO  job=quarterly_export finished rows=2140388
      2025-03-12T09:21:39Z checkout INFO  version=4.17 status=200 order=88213
      2025-03-12T09:25:00Z db       INFO  connections=35/100 slowest_query=0.3s
