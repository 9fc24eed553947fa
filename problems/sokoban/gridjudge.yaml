version: 1
reference: builtin:sokoban
checker: sokoban
metric: moves+pushes
require: solved
challenge: builtin:sokoban --size 9x9 --boxes 3 --cost 60..150 --seed {seed}
