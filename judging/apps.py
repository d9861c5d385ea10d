from django.apps import AppConfig


class JudgingConfig(AppConfig):
    name = "judging"
    verbose_name = "Calls"

    def ready(self) -> None:
        from judging import tasks
        from judging.checks import outcomes, vetting
        from judging.neurons import python
        from tournaments import signals

        signals.work_owed.connect(tasks.nudge)
        signals.task_proposed.connect(python.check_task)
        signals.task_proposed.connect(vetting.vet_task)
        signals.options_offered.connect(outcomes.check_options)
