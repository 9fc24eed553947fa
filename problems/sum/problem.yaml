problem_format_version: 2025-09
name: Sum of two numbers
uuid: 1a9eea19-8ee3-424f-a193-be6513078d81
source: gridjudge
limits:
  time_limit: 2
  memory: 1024
