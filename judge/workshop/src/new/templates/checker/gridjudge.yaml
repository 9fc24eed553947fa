version: 1
reference: submissions/accepted/solution.py
generate:
  - input: data/secret/{seed}.in
    command: generators/generate.py 1000000000 {seed}
    seeds: 1..10
