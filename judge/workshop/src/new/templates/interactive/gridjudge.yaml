version: 1
reference: submissions/accepted/solution.py
generate:
  - input: data/secret/1-small-{seed}.in
    command: generators/generate.py 100 {seed}
    seeds: 1..4
  - input: data/secret/2-large-{seed}.in
    command: generators/generate.py 1000000 {seed}
    seeds: 1..4
