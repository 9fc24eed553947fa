version: 1
reference: builtin:sokoban
checker: sokoban
metric: moves+pushes
require: solved
