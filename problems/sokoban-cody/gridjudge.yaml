version: 1
reference: builtin:sokoban
checker: sokoban-cody
metric: moves+pushes
require: solved
