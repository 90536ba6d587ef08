feature: '{feature}'
current_step: tasks
steps:
  intent:
    status: completed
  scope:
    status: completed
  tasks:
    status: completed
  execution:
    status: pending
