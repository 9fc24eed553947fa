problem_format_version: 2025-09
name: Sokoban, as a matrix and a vector
uuid: 1b127b9f-1601-405e-8d41-7e074c1cbfb8
source: after MATLAB Cody problem 1978, by Richard Zapor
limits:
  time_limit: 20
  memory: 1024
