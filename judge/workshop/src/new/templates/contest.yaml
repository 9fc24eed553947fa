name: NAME
# Until a start is stated here, or the jury sets one, the problems stay hidden.
# start_time: 2027-01-31T18:00:00+01:00
duration: 3:00:00
scoreboard_freeze_duration: 1:00:00
# `pass-fail` ranks by problems solved and then by time, and `score` by points.
scoreboard_type: pass-fail
penalty_time: 20
