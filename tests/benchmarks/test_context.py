from benchmarks.context import report
from benchmarks.context.conversation import Shares, shares
from benchmarks.context.runs import LARGE, run_plan
from msd_tools.demo.api import Request, text, tool
from tests.scripted.rig import Mode


def test_each_byte_is_counted_once_for_whoever_wrote_it():
    command, agent = tool("Bash", command="x"), tool("Agent", prompt="y")
    printed, due, receipt = '{"state": "é"}', 'MSD next: {"actions":[]}', "T1 is filed."
    results = [
        {"type": "tool_result", "tool_use_id": command["id"], "content": printed},
        {"type": "tool_result", "tool_use_id": agent["id"], "content": [text("Launched.")]},
    ]
    messages = [
        {"role": "user", "content": "The skill, which is counted elsewhere."},
        {"role": "assistant", "content": [command, agent]},
        {"role": "user", "content": results},
        {"role": "user", "content": f"<result>a\nb</result>\nThe report follows:\n  {receipt}\nid"},
        {"role": "system", "content": f"hook: {due}\nmore"},
    ]
    assert shares(Request(None, {"messages": messages})) == Shares(
        msd=len(f"{printed}a\nb  {receipt}\n{due}".encode()),
        host=len("Launched.<result></result>\nThe report follows:\nidhook: \nmore"),
        orchestrator=len('{"command": "x"}{"prompt": "y"}'),
    )


def test_large_material_stays_out_of_a_real_orchestrator():
    run = run_plan(1, LARGE, Mode.BACKGROUND)
    dispatches, _, own, *_ = report.per_dispatch(run)
    assert dispatches == 5 and 200 < own <= 1500
    _, first, _, _, retry_adds = report.briefs(run).rows[0]
    assert first > LARGE.task_bytes > retry_adds > LARGE.findings * LARGE.finding_bytes
