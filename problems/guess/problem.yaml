problem_format_version: 2025-09
type: interactive
name: Guess the number
uuid: d0a1bdc8-a61a-4321-9490-08dd8f848ef8
source: gridjudge
limits:
  time_limit: 1
  memory: 1024
