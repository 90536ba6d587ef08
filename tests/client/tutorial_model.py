"""What the scripted model does and says in the tutorial, in each language."""

from dataclasses import dataclass

from tests.scripted.agents import Turn
from tests.support import ROOT

EXAMPLE = ROOT / "examples/tutorial"

TIP = """

def with_tip(cents, percent):
    return cents + cents * percent // 100
"""
TIP_TEST = """
    def test_with_tip(self):
        self.assertEqual(bill.with_tip(1005, 10), 1105)
"""
SPLIT_THAT_LOSES_A_CENT = """

def split(cents, people):
    return [cents // people] * people
"""
EVEN_TEST = """
    def test_even_split(self):
        self.assertEqual(bill.split(900, 3), [300, 300, 300])
"""
SPLIT = """

def split(cents, people):
    share, left_over = divmod(cents, people)
    return [share + 1] * left_over + [share] * (people - left_over)
"""
UNEVEN_TEST = """
    def test_uneven_split(self):
        self.assertEqual(bill.split(1000, 3), [334, 333, 333])
"""


@dataclass(frozen=True)
class Words:
    summaries: tuple[str, str, str]
    lost_cent: tuple[str, str]
    """A finding's problem and its fix, as is the next."""
    no_people: tuple[str, str]
    branch: str
    title: str
    commit_messages: dict[str, str]


ENGLISH = Words(
    summaries=(
        "with_tip adds a percentage, rounded down.",
        "split divides the bill evenly.",
        "split gives the left-over cents to the first people.",
    ),
    lost_cent=("split(1000, 3) gives 333 each, so a cent is lost.", "Share out the remainder."),
    no_people=("split(1000, 0) raises a bare ZeroDivisionError.", "Say what is wrong."),
    branch="split-the-bill",
    title="Split the bill",
    commit_messages={"1": "Add a tip", "2": "Split a bill", "plan": "Tick the plan"},
)
PORTUGUESE = Words(
    summaries=(
        "with_tip soma a porcentagem, arredondada para baixo.",
        "split divide a conta por igual.",
        "split dá os centavos que sobram às primeiras pessoas.",
    ),
    lost_cent=("split(1000, 3) dá 333 para cada um, e um centavo some.", "Distribuir o resto."),
    no_people=(
        "split(1000, 0) lança um ZeroDivisionError sem explicação.",
        "Dizer o que está errado.",
    ),
    branch="dividir-a-conta",
    title="Divide a conta",
    commit_messages={"1": "Soma a gorjeta", "2": "Divide a conta", "plan": "Atualiza o plano"},
)


def build(code, tests, summary):
    files = {
        "bill.py": (EXAMPLE / "bill.py").read_text() + code,
        "test_bill.py": (EXAMPLE / "test_bill.py").read_text() + tests,
    }
    return Turn(files, report={"summary": summary})


def find(severity, problem, fix):
    finding = {"severity": severity, "category": "logic", "file": "bill.py", "line": 11}
    return Turn(report={"findings": [finding | {"problem": problem, "fix": fix}]})


def run_script(words):
    """Task 1 passes at once. QA rejects task 2, and passes its fix with a low finding."""
    tip, first_split, fixed_split = words.summaries
    return {
        "1": {"executor": [build(TIP, TIP_TEST, tip)]},
        "2": {
            "executor": [
                build(TIP + SPLIT_THAT_LOSES_A_CENT, TIP_TEST + EVEN_TEST, first_split),
                build(TIP + SPLIT, TIP_TEST + EVEN_TEST + UNEVEN_TEST, fixed_split),
            ],
            "qa": [find("high", *words.lost_cent), find("low", *words.no_people)],
        },
    }


def ship(stage, words):
    """Follows the ship skill for a user who says yes twice and has no `gh`."""
    plan = {"PLAN": stage.arguments, "TASKS": []}
    due = yield from stage.run("git commits", **plan)
    assert due["needs_branch"]
    yield from stage.bash("git switch", BRANCH=words.branch)
    messages = [["-m", each["id"], words.commit_messages[each["id"]]] for each in due["commits"]]
    yield from stage.bash("msd-check ship", **plan, **{"-m": messages}, ID=[], MESSAGE=[])
    yield from stage.bash("git push", REMOTE=due["remotes"][0], BRANCH=words.branch)
    base = due["base"].removeprefix("origin/")
    create = stage.command("gh pr create", TITLE=words.title, BASE=base)
    return f"{stage.command('msd-tools report', **plan)} | {create}"
