generate:
  - input: data/secret/1-small-{seed}.in
    command: builtin:klotski --size 4x3 --cost 4..12 --count 2 --seed {seed}
    seeds: 1..3
  - input: data/secret/2-shapes-{seed}.in
    command: builtin:klotski --size 4x4 --cost 10..25 --count 3 --shapes polyominoes --seed {seed}
    seeds: 1..4
  - input: data/secret/3-walls-{seed}.in
    command: builtin:klotski --size 5x4 --cost 15..35 --count 2 --walls 1 --seed {seed}
    seeds: 1..4
  - input: data/secret/4-long-{seed}.in
    command: builtin:klotski --size 4x5 --cost 60..90 --count 3 --seed {seed}
    seeds: 1..4
