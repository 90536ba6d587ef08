"""The real Claude Code client with a Python function as its model, for tests and benchmarks.

    model = ScriptedModel(top, {"T1": {"qa": [Turn(report={"findings": [finding]})]}})
    with Rig(top, model, Mode.BACKGROUND, sandbox=True) as rig:
        screen = rig.send("/msd:msd-run docs/plan/task_plan.md --yes")
    [(request.model, request.effort, request.usage) for request in rig.requests_of("qa", "T1")]

A model is any function from an `api.Request` to a list of blocks (`api.text`, `api.tool`) or an
`api.ApiError`, so a test injects a fault by wrapping one. Agents call it from parallel threads.

    def limited(request):
        return USAGE_LIMIT if request.role == "tech_review" else model(request)
"""
