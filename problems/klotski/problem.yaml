problem_format_version: 2025-09
name: Klotski, the fewest moves
uuid: 62946334-e2dc-4fe2-b195-9241f3ac68fd
source: after CodeAbbey's problem Klotski
limits:
  time_limit: 15
  memory: 2048
