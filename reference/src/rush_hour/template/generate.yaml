generate:
  - input: data/secret/1-few-cars-{seed}.in
    command: builtin:rush-hour --cars 6 --cost 2..6 --count 2 --seed {seed}
    seeds: 1..3
  - input: data/secret/2-crowded-{seed}.in
    command: builtin:rush-hour --cost 7..14 --count 3 --seed {seed}
    seeds: 1..4
  - input: data/secret/3-walls-{seed}.in
    command: builtin:rush-hour --walls 2 --cost 10..18 --count 2 --seed {seed}
    seeds: 1..4
  - input: data/secret/4-long-{seed}.in
    command: builtin:rush-hour --cost 18..24 --count 2 --seed {seed}
    seeds: 1..4
