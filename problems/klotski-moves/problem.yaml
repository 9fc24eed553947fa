problem_format_version: 2025-09
name: Klotski, move by move
uuid: 316874f8-e74f-4323-bafc-94e89e97be82
source: after CodeAbbey's problem Klotski
limits:
  time_limit: 15
  memory: 2048
