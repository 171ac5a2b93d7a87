# The fewest coins that add up to an amount. Its tests are weak on purpose: see docs/guides/setter.md.
problem_format_version: 2025-09
name: Coins
limits:
  time_limit: 2
