from django.contrib import admin
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path

from verdion_site.api import authentication
from verdion_site.pages import home
from verdion_site.pages.accounts import (
    accounts,
    link_landing,
    recovery,
    second_factor,
    sign_in,
    single_sign_on,
)
from verdion_site.pages.ask import ask, ask_first, forecast, preview, saved_tasks, try_check
from verdion_site.pages.desk import desk, inbox
from verdion_site.pages.rings import connect, editor, neurons, overview, ready, uploads
from verdion_site.pages.run import (
    answers,
    cheaper_ring,
    controls,
    discussion,
    escalation,
    exports,
    files,
    findings,
    overruling,
    tiebreak,
)
from verdion_site.pages.run.views import (
    draw_match,
    draw_run,
    draw_solution,
    draw_trail,
    draw_trust,
    open_by_code,
    open_by_share,
)
from verdion_site.pages.sockets import consumers
from verdion_site.pages.team import channels, imports, members, memory, usage
from verdion_site.pages.team.tokens import manage_tokens
from verdion_site.runtime import health

_RING = "teams/<int:team_id>/rings/<int:ring_id>"
_IMPORT = "teams/<int:team_id>/imports/<import_code>"
urlpatterns = [
    path("", home.draw_home, name="home"),
    path("ask/", ask.ask, name="ask"),
    path("ask/forecast/", forecast.forecast, name="forecast"),
    path("ask/try-check/", try_check.try_check, name="try-check"),
    path("ask/check-question/", ask_first.check_question, name="check-question"),
    path("ask/luck/", forecast.draw_luck, name="luck"),
    path("connect/", connect.connect, name="connect"),
    # A run
    path("runs/<code>/", open_by_code(draw_run), name="run"),
    path("runs/<code>/matches/<match_id>/", open_by_code(draw_match), name="match"),
    path("runs/<code>/solutions/<solution_id>/", open_by_code(draw_solution), name="solution"),
    path("runs/<code>/trust/", open_by_code(draw_trust), name="trust"),
    path("runs/<code>/steer/", controls.steer, name="steer"),
    path("runs/<code>/people/", controls.steer_awaited, name="steer-awaited"),
    path("runs/<code>/people/<int:person_id>/", controls.steer_person, name="steer-person"),
    path("runs/<code>/settle/", escalation.settle, name="settle"),
    path("runs/<code>/tiebreak/", tiebreak.ask_person, name="tiebreak"),
    path("runs/<code>/rule/", escalation.rule, name="rule"),
    path("runs/<code>/file/", files.draw_file, name="file"),
    path("runs/<code>/trails/<int:assignment_id>/", draw_trail, name="trail"),
    path("runs/<code>/check/", ask.check, name="check"),
    path("runs/<code>/approve/", memory.approve, name="approve"),
    path("runs/<code>/mark/", escalation.mark, name="mark"),
    path("runs/<code>/comments/", discussion.comment, name="comment"),
    path("runs/<code>/comments/<int:comment_id>/delete/", discussion.uncomment, name="uncomment"),
    path("runs/<code>/export.json", exports.export_json, name="export-json"),
    path("runs/<code>/export.md", exports.export_markdown, name="export-markdown"),
    path("runs/<code>/export.docx", exports.export_word, name="export-word"),
    path("runs/<code>/findings.<format>", exports.export_findings, name="export-findings"),
    path("runs/<code>/findings/<finding_id>/", open_by_code(findings.draw_finding), name="finding"),
    path("runs/<code>/findings/<finding_id>/triage/", findings.decide, name="triage"),
    path("runs/<code>/answers/", answers.answer_questions, name="answer-questions"),
    path("runs/<code>/title/", answers.rename, name="rename"),
    path("runs/<code>/rows/<int:number>/overrule/", overruling.overrule, name="overrule"),
    path("runs/<code>/cheaper-ring/", cheaper_ring.make_ring, name="make-cheaper-ring"),
    path("runs/<code>/shares/", exports.manage_shares, name="shares"),
    path("runs/<code>/delete/", exports.delete, name="delete"),
    path("shared/<token>/", open_by_share(draw_run), name="shared"),
    path(
        "shared/<token>/findings/<finding_id>/",
        open_by_share(findings.draw_finding),
        name="shared-finding",
    ),
    path("shared/<token>/trust/", open_by_share(draw_trust), name="shared-trust"),
    path("shared/<token>/matches/<match_id>/", open_by_share(draw_match), name="shared-match"),
    path(
        "shared/<token>/solutions/<solution_id>/",
        open_by_share(draw_solution),
        name="shared-solution",
    ),
    # Experts
    path("enter/<token>/", link_landing.enter, name="enter"),
    path("inbox/", inbox.draw_inbox, name="inbox"),
    path("inbox/seats/<int:seat_id>/give-up/", inbox.give_up, name="give-up"),
    path("runs/<code>/desk/", desk.draw_desk, name="desk"),
    path("runs/<code>/desk/<int:assignment_id>/", desk.answer, name="answer"),
    path("runs/<code>/desk/attend/", desk.attend, name="attend"),
    path("runs/<code>/desk/preview/", desk.preview, name="preview"),
    # Teams
    path("join/<token>/", link_landing.join, name="join"),
    path("teams/switch/", accounts.switch_team, name="switch-team"),
    path("teams/<int:team_id>/members/", members.list_members, name="members"),
    path("teams/<int:team_id>/members/invite/", members.invite_member, name="invite-member"),
    path("teams/<int:team_id>/members/expert/", members.invite_expert, name="invite-expert"),
    path("teams/<int:team_id>/members/change/", members.change, name="change-members"),
    path("teams/<int:team_id>/usage/", usage.draw_usage, name="usage"),
    path("teams/<int:team_id>/files/", files.upload, name="upload"),
    path("teams/<int:team_id>/files/read/", preview.preview, name="read"),
    path("teams/<int:team_id>/memory/", memory.manage_entries, name="memory"),
    # Imported runs
    path("teams/<int:team_id>/imports/", imports.manage_imports, name="imports"),
    path(f"{_IMPORT}/", imports.draw_import, name="imported-run"),
    path(
        f"{_IMPORT}/findings/<finding_id>/", imports.draw_imported_finding, name="imported-finding"
    ),
    path(f"{_IMPORT}/export.json", imports.download_import, name="download-import"),
    path(f"{_IMPORT}/remove/", imports.remove_import, name="remove-import"),
    # Saved tasks
    path("teams/<int:team_id>/tasks/", saved_tasks.list_saved_tasks, name="saved-tasks"),
    path("teams/<int:team_id>/tasks/new/", saved_tasks.edit, name="new-saved-task"),
    path("teams/<int:team_id>/tasks/<int:saved_id>/", saved_tasks.edit, name="saved-task"),
    # Notices
    path("teams/<int:team_id>/notices/", channels.manage_channels, name="channels"),
    path("teams/<int:team_id>/notices/<int:channel_id>/", channels.change_channel, name="channel"),
    # Rings
    path("teams/<int:team_id>/rings/", overview.list_rings, name="rings"),
    path("teams/<int:team_id>/rings/new/", editor.edit, name="new-ring"),
    path("teams/<int:team_id>/rings/figures/", editor.draw_figures, name="ring-figures"),
    path("teams/<int:team_id>/rings/ready/add/", ready.add, name="add-ready-ring"),
    path("teams/<int:team_id>/rings/ready/try/", ready.try_example, name="try-ready-ring"),
    path(f"{_RING}/", editor.edit, name="ring"),
    path(f"{_RING}/change/", editor.change, name="change-ring"),
    # Track record
    path("teams/<int:team_id>/neurons/", neurons.draw_track_record, name="neurons"),
    path(f"{_RING}/weights/", neurons.weigh, name="weigh"),
    path(f"{_RING}/calibrate/", uploads.upload, {"job": uploads.CALIBRATE}, name="calibrate"),
    path(f"{_RING}/evaluate/", uploads.upload, {"job": uploads.EVALUATE}, name="evaluate"),
    # Programs
    path("teams/<int:team_id>/api/", manage_tokens, name="tokens"),
    path("api/v1/", authentication.urls()),
    # Accounts
    path("setup/<token>/", accounts.set_up, name="setup"),
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-in/code/", sign_in.ask_for_code, name="second-step"),
    path("sso/", single_sign_on.set_out, name="sso"),
    path("sso/callback/", single_sign_on.come_back, name="sso-callback"),
    path("rescue/<token>/", sign_in.rescue, name="rescue"),
    path("sign-out/", login_not_required(auth.LogoutView.as_view()), name="sign-out"),
    path("account/", accounts.draw_account, name="account"),
    path("account/second-factor/", second_factor.manage, name="second-factor"),
    path("recover/", recovery.recover, name="recover"),
    path("reset/<uidb64>/<token>/", recovery.ResetPassword.as_view(), name="reset"),
    path(
        "admin/login/", accounts.redirect_from_admin, {"page": "admin:index"}, name="admin-sign-in"
    ),
    path(
        "admin/password_change/",
        accounts.redirect_from_admin,
        {"page": "account"},
        name="admin-password",
    ),
    path("admin/", admin.site.urls),
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
]

socket_routes = [
    path("live/teams/<int:team_id>/", consumers.HomeSocket.as_asgi(), name="live-home"),
    path("live/runs/<code>/", consumers.RunSocket.as_asgi(), name="live-run"),
    path("live/inbox/", inbox.InboxSocket.as_asgi(), name="live-inbox"),
]
