version: 1
reference: submissions/accepted/solution.py
generate:
  - input: data/secret/1-small-{seed}.in
    command: generators/generate.py 4 99 {seed}
    seeds: 1..5
  - input: data/secret/2-large-{seed}.in
    command: generators/generate.py 1000 1000000000 {seed}
    seeds: 1..5
