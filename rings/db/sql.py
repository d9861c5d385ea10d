"""Every plain SQL statement on Verdion's own database. `rows.py` runs them, and says why."""

# Locks. A pair of numbers never clashes with a name's hash.
LOCK_INSTALLATION = "SELECT pg_advisory_xact_lock(1, 0)"
LOCK_NAME = """SELECT pg_advisory_xact_lock_shared(1, 0),
    pg_advisory_xact_lock(hashtextextended(%s, 0))"""
LOCK_SETUP = "SELECT pg_advisory_lock(2, 0)"
UNLOCK_SETUP = "SELECT pg_advisory_unlock(2, 0)"

# Conditions for `rows.first` and `rows.update`.
BY_ID = "id = %s"
BY_CODE = "code = %s"
IS_OWED = "state = 'owed'"
HAS_NO_REPLY = "reply IS NULL"
IS_HELD_BY_ATTEMPT = "state = 'working' AND attempt = {attempt:d}"

# The work queue.
_DUE = """state = 'owed' AND due_at <= %s AND EXISTS (
    SELECT 1 FROM tournaments_run run WHERE run.id = run_id AND status = 'running' AND driver = %s
)"""
NEXT_IN_LANE = f"lane = %s AND {_DUE} ORDER BY turn, id LIMIT 1"
ANY_IN_LANE = f"SELECT 1 FROM tournaments_assignment WHERE {NEXT_IN_LANE}"
DUE_BY_LANE = f"""SELECT lane, COUNT(*), MAX(slots) FROM tournaments_assignment WHERE {_DUE}
    GROUP BY lane ORDER BY MIN(turn), MIN(id)"""
DUE_AHEAD = f"""SELECT 1 FROM tournaments_assignment
    WHERE lane = %s AND {_DUE} AND (turn, id) < (%s, %s) LIMIT %s"""
_DRIVEN_BY_OTHERS = "tournaments_run WHERE status = 'running' AND driver != %s"
OTHER_DRIVERS = f"SELECT DISTINCT driver FROM {_DRIVEN_BY_OTHERS}"
# A lane's calls in flight, whether a question uses it, and whether another process has runs.
LANE_LOAD = f"""SELECT
    (SELECT COUNT(*) FROM tournaments_assignment WHERE state = 'working' AND lane = %s),
    EXISTS (SELECT 1 FROM tournaments_assignment asked WHERE state = 'working' AND turn = 0
        AND EXISTS (SELECT 1 FROM tournaments_assignment WHERE run_id = asked.run_id AND lane = %s)
    ),
    EXISTS (SELECT 1 FROM {_DRIVEN_BY_OTHERS})"""
ASSIGNMENT_EXISTS = "SELECT 1 FROM tournaments_assignment WHERE id = %s"
IS_WORKING_ON = """SELECT 1 FROM tournaments_assignment
    WHERE id = %s AND state = 'working' AND attempt = %s"""
ANY_IN_STATE = "SELECT 1 FROM tournaments_assignment WHERE state = %s LIMIT 1"
BUSY_BY_LANE = """SELECT lane, COUNT(*) FROM tournaments_assignment
    WHERE state = 'working' GROUP BY lane"""
WAVE_IS_OPEN = """SELECT 1 FROM tournaments_assignment
    WHERE run_id = %s AND wave = %s AND reply IS NULL AND state != 'away'"""
# No row either if the run was deleted while an overtaken attempt was still under way.
CALL_IS_UNRECORDED = """SELECT 1 FROM tournaments_assignment owed WHERE id = %s AND NOT EXISTS (
    SELECT 1 FROM judging_call WHERE assignment_id = owed.id AND attempt = %s
)"""

# A run's assignments.
ASSIGNED = 'SELECT "key", reply FROM tournaments_assignment WHERE run_id = %s'
REPLIES = f"{ASSIGNED} AND reply IS NOT NULL ORDER BY id"
_UNANSWERED = """SELECT seat, state, work, since, cause FROM tournaments_assignment
    WHERE {} AND state NOT IN ('done', 'dropped', 'away') ORDER BY id"""
UNANSWERED_IN_RUN = _UNANSWERED.format("run_id = %s")
UNANSWERED_BELOW_ROOT = _UNANSWERED.format(
    "run_id IN (SELECT id FROM tournaments_run WHERE root_id = %s AND ended_at IS NULL)"
)

# Spend.
ADD_COST = """UPDATE tournaments_assignment SET cost = cost + %s, estimated = estimated OR %s
    WHERE id = %s"""
OF_ATTEMPT = "assignment_id = %s AND attempt = %s"
IS_UNCHARGED = "NOT charged"
CLOSE_CALL = "DELETE FROM tournaments_opencall WHERE id = %s"
# Calls to models whose attempt was released or overtaken before it said what it had cost.
LOST_CALLS = """SELECT sent.id, owed.family
    FROM tournaments_opencall sent JOIN tournaments_assignment owed ON owed.id = assignment_id
    WHERE NOT charged AND (state != 'working' OR owed.attempt != sent.attempt)"""
TEAM_HAS_CAP = """SELECT 1 FROM rings_team
    WHERE id = %s AND COALESCE(cap_usd, cap_unpriced_calls) >= 0"""
ADD_USAGE = """INSERT INTO tournaments_usage AS so_far (team_id, month, member, ring, model,
    unpriced_calls, calls, estimated_calls, cautious_calls, tokens, cost, cached_tokens, saved)
    VALUES (%s, %s, COALESCE((SELECT email FROM rings_user WHERE id = %s), ''), %s, %s,
        0, %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (team_id, month, member, ring, model) DO UPDATE SET
    calls = so_far.calls + excluded.calls,
    estimated_calls = so_far.estimated_calls + excluded.estimated_calls,
    cautious_calls = so_far.cautious_calls + excluded.cautious_calls,
    tokens = so_far.tokens + excluded.tokens, cost = so_far.cost + excluded.cost,
    cached_tokens = so_far.cached_tokens + excluded.cached_tokens,
    saved = so_far.saved + excluded.saved"""

# What each change of a run, and each push to a watcher, looks up.
ACTIVE_WEBHOOKS = "SELECT id FROM rings_webhook WHERE team_id = %s AND active"
RUN_CHANGED_AT = "SELECT changed_at, owner_id FROM tournaments_run WHERE code = %s"
LIVE_DRAFT_TIMES = "SELECT family, at FROM tournaments_livedraft"
LIVE_DRAFT_TIMES_OF = f"{LIVE_DRAFT_TIMES} WHERE family = %s ORDER BY id"
ANY_STEP_OF_RUN = """SELECT 1 FROM tournaments_assignment owed
    JOIN tournaments_trailstep ON assignment_id = owed.id WHERE run_id = %s LIMIT 1"""
RUN_HAS_ANY = f"""SELECT EXISTS (SELECT 1 FROM tournaments_event WHERE run_id = %s),
    EXISTS (SELECT 1 FROM tournaments_snapshot WHERE run_id = %s), EXISTS ({ANY_STEP_OF_RUN})"""
COMMENT_IDS = "SELECT id FROM tournaments_comment WHERE run_id = %s ORDER BY id"
# Everything that `Visitor.afresh` and `Visitor.memberships` go by.
VISITOR_STANDING = """SELECT session_data, password, is_active, email, team_id, role
    FROM django_session, rings_user account LEFT JOIN rings_membership ON user_id = account.id
    WHERE session_key = %s AND expire_date > %s AND account.id = %s ORDER BY team_id"""
