version: 1
reference: builtin:rush-hour
checker: rush-hour
metric: moves
require: optimal
challenge: builtin:rush-hour --count 3 --cost 12..20 --seed {seed}
