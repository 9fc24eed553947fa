problem_format_version: 2025-09
name: Sokoban
uuid: 0640b761-fa5d-4d1e-a475-3365fc47b2f4
source: after MATLAB Cody problem 1978, by Richard Zapor
limits:
  time_limit: 10
  memory: 1024
