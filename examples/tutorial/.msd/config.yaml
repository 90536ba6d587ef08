checks:
  - python3 -m unittest
