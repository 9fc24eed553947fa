challenge: builtin:rush-hour --count 3 --cost 12..20 --seed {seed}
