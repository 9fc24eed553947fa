version: 1
reference: submissions/accepted/sum.rs
challenge: generators/pair.rs 1000000000 {seed}
generate:
  - input: data/secret/{seed}.in
    command: generators/pair.rs 1000 {seed}
    seeds: 6..11
  - input: data/secret/{seed}.in
    command: generators/pair.rs 1000000000 {seed}
    seeds: 12..17
