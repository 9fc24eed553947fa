version: 1
generate:
  - input: data/secret/random-{seed}.in
    command: generators/choose.py {seed}
    seeds: 1..10
