version: 1
reference: submissions/accepted/mean.rs
challenge: generators/random_list.py 1000000000 {seed}
generate:
  - input: data/secret/1-small/random-{seed}.in
    command: generators/random_list.py 1000 {seed}
    seeds: 1..5
  - input: data/secret/2-large/random-{seed}.in
    command: generators/random_list.py 1000000000 {seed}
    seeds: 1..5
