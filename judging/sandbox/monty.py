"""The default sandbox: Monty, an interpreter that can reach only what it is handed."""

from __future__ import annotations

import ast
import os
import signal
import string
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pydantic_monty as monty

from judging.sandbox import jobs
from judging.sandbox.jobs import Job, Outcome
from judging.sandbox.monty_gaps import is_gap, silent_gap
from judging.sandbox.monty_program import BEGUN, CAUGHT, INPUTS, Program

_STRING = {name: each for name in string.__all__ if isinstance(each := getattr(string, name), str)}


def run(job: Job) -> Outcome:
    program = Program.of(job)
    # A crash can come from outside, as with Ctrl-C. Only a second one is laid to the code.
    for _ in range(2):
        session = _Session(job, program)
        outcome = session.outcome()
        if session.length > jobs.MAX_PRINTED:
            outcome = Outcome("failed", error=jobs.too_wordy())
            break
        if not session.crashed:
            break
    return replace(outcome, output="".join(session.printed), in_solution=not session.begun)


@dataclass
class _Session:
    job: Job
    program: Program
    printed: list[str] = field(default_factory=list)
    length: int = 0
    process: int | None = None
    begun: bool = False
    crashed: bool = False

    def outcome(self) -> Outcome:
        limits: monty.ResourceLimits = {
            "max_feed_duration_secs": jobs.CPU_SECONDS,
            "max_total_sleep_secs": jobs.CPU_SECONDS,
            "max_memory": jobs.MEMORY,
            "max_suspensions": 10_000,
        }
        modules = {"string": monty.ExternalModule(_STRING)}
        try:
            with (
                # A process for each job, so that nothing of one can reach the next.
                monty.Monty(
                    min_processes=0,
                    request_timeout=jobs.WALL_SECONDS,
                    # A busy machine must not fail a solution.
                    execution_clock="cpu" if sys.platform == "linux" else "wall",
                ) as pool,
                pool.checkout(limits=limits, external_modules=modules) as session,
                monty.MountDir(
                    host_path=self.job.folder, virtual_path="/work", write_bytes_limit=jobs.SCRATCH
                ) as folder,
            ):
                self.process = session.worker_pid
                outcome = self._fed(session, folder)
        except monty.MontyCrashedError as error:
            self.crashed = not error.timed_out
            crash = "It crashed the sandbox's interpreter."
            return Outcome("failed", error=crash if self.crashed else jobs.too_slow())
        except (monty.MontyError, RuntimeError) as error:
            return Outcome("not_run", error=f"The sandbox could not run it: {error}")
        return outcome

    def _fed(self, session: monty.MontySession, folder: monty.MountDir) -> Outcome:
        try:
            value = session.feed_run(
                self.program.text,
                inputs={INPUTS: self.job.inputs},
                external_lookup={BEGUN: self._begin},
                print_callback=self._print,
                mount=folder,
            )
        except (monty.MontySyntaxError, monty.MontyRuntimeError) as error:
            return self._explained(error, session)
        return Outcome("passed", value=value if isinstance(value, str) else None)

    def _begin(self) -> None:
        self.begun = True

    def _print(self, stream: str, text: str) -> None:
        if self.length <= jobs.MAX_PRINTED:
            self.printed.append(text[: jobs.MAX_PRINTED])
            self.length += len(text)
            # An error raised here would leave the code running until its cap on time.
            if self.length > jobs.MAX_PRINTED and self.process:
                os.kill(self.process, signal.SIGTERM)

    def _explained(
        self, error: monty.MontySyntaxError | monty.MontyRuntimeError, session: monty.MontySession
    ) -> Outcome:
        program, said = self.program, jobs.ends_of(error.display("type-msg"), 2_000)
        frames = (frame for frame in error.traceback() if frame.filename == "<python-input-0>")
        places = [program.places[frame.line] for frame in frames if frame.line in program.places]
        lines = [(name, statement.lineno) for name, statement in places]
        if cap := self._cap_hit(said):
            return Outcome("failed", error=self.job.traceback(lines, cap))
        if program.unparsed and said.startswith("SyntaxError"):
            return Outcome("failed", error=program.unparsed)
        # What the code raises is its own, though Monty may admit that it could not raise it.
        raised = places and isinstance(places[-1][1], ast.Raise) and "monty" not in said.lower()
        own = said.startswith("AssertionError") or (raised and said.startswith("NotImplemented"))
        traceback = self.job.traceback(lines, said)
        if not own and is_gap(said, program.nodes):
            return Outcome("not_run", error=f"{jobs.LACKS}\n{traceback}")
        if gap := silent_gap(program.nodes) or self._swallowed_gap(session, said):
            return Outcome("not_run", error=f"{jobs.LACKS} {gap}\n{traceback}")
        return Outcome("failed", error=traceback)

    def _cap_hit(self, said: str) -> str:
        if said.startswith("TimeoutError") and "limit" in said:
            return jobs.too_slow()
        return jobs.too_large() if said.startswith("MemoryError") else ""

    def _swallowed_gap(self, session: monty.MontySession, last: str) -> str:
        with suppress(monty.MontyError):
            for said in session.feed_run(f"[str(e)[:300] for e in sorted({CAUGHT})[:100]]"):
                own = last.startswith(said) or said.startswith("AssertionError")
                if not own and is_gap(said, self.program.nodes):
                    return f"The code caught {said}"
        return ""
