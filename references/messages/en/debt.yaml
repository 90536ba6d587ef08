# The debt file beside a checklist, and a phase's deferred-items.md.
heading: "# Deferred items"
fix: "Fix: {fix}"
