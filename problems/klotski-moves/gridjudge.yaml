version: 1
reference: builtin:klotski
checker: klotski-moves
metric: moves
require: optimal
