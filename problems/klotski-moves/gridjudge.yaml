version: 1
reference: builtin:klotski
checker: klotski-moves
metric: moves
require: optimal
challenge: builtin:klotski --count 3 --cost 20..90 --seed {seed}
