problem_format_version: 2025-09
type: scoring
name: Average
uuid: 1cd62436-4809-457b-b04f-0cdb378e34f3
source: gridjudge
limits:
  time_limit: 2
  memory: 1024
