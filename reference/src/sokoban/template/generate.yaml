generate:
  - input: data/secret/1-one-box-{seed}.in
    command: builtin:sokoban --size 7x6 --boxes 1 --cost 10..30 --seed {seed}
    seeds: 1..3
  - input: data/secret/2-two-boxes-{seed}.in
    command: builtin:sokoban --size 7x8 --boxes 2 --cost 30..60 --seed {seed}
    seeds: 1..6
  - input: data/secret/3-three-boxes-{seed}.in
    command: builtin:sokoban --size 8x7 --boxes 3 --cost 50..100 --seed {seed}
    seeds: 1..6
