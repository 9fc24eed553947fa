version: 1
reference: builtin:klotski
checker: klotski
metric: moves
require: optimal
