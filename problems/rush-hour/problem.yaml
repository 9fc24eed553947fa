problem_format_version: 2025-09
name: Rush Hour
uuid: ffa1ad15-338f-41fa-a554-3464baf637b5
source: after Nob Yoshigahara's puzzle
limits:
  time_limit: 10
  memory: 1024
