"""`msd-tools init quick`, and the run of its card."""

import pytest

from tests.engine.driver import Driver
from tests.prompts.documents import CARD


@pytest.mark.slow
@pytest.mark.parametrize("folder", [".msd-plans", ".planning/quick"])
def test_a_card_lies_where_the_project_keeps_them_and_runs_eagerly(project, folder):
    if folder == ".planning/quick":
        project.write(".planning/ROADMAP.md", "# Roadmap\n")

    def quick():
        return project.msd("init", "quick", "--", "--json: saudação")

    card = quick()["card"]
    assert card == f"{folder}/json-saudacao.md"
    project.write(card, CARD)
    assert quick()["next_step"] == "approval"
    driver = Driver(project, card)
    driver.start()
    assert (quick()["next_step"], driver.run.config.schedule) == ("run", "eager")
    assert driver.finish()["state"] == "completed"
    assert (quick()["next_step"], driver.staged) == ("done", ["greeting.py", "test_greeting.py"])
    assert card in project.process("status").stdout


def test_long_sentences_get_short_paths_of_their_own(project):
    sentence = "Add a --verbose flag to the ../command line, and say what it does " * 9
    first = project.msd("init", "quick", sentence)
    assert first["next_step"] == "card" and ".." not in first["card"] and len(first["card"]) < 50
    assert project.msd("init", "quick", f"{sentence} twice")["card"] != first["card"]
