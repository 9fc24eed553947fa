challenge: builtin:klotski --count 3 --cost 20..90 --seed {seed}
