challenge: builtin:sokoban --size 9x9 --boxes 3 --cost 60..150 --seed {seed}
