-- The usual ways of a Lua program. The argument chooses one.

local function sum(numbers)
  local total = 0
  for number in numbers do
    total = total + tonumber(number)
  end
  print(total)
end

local function descend(depth)
  return depth == 0 and 0 or descend(depth - 1) + depth
end

local modes = {}

function modes.numbers()
  sum(io.stdin:lines("n"))
end

function modes.lines()
  sum(io.lines())
end

modes["dev-stdin"] = function()
  sum(io.lines("/dev/stdin"))
end

function modes.exit()
  io.stderr:write(("leaving\n"):rep(20000))
  for number = 1, 200000 do
    io.write(number, "\n")
  end
  os.exit(0)
end

function modes.recursion()
  print(descend(150000))
end

function modes.coroutines()
  sum(coroutine.wrap(function()
    coroutine.yield(42)
  end))
end

function modes.scratch()
  local file = io.tmpfile()
  file:write("1 2"):seek("set")
  sum(file:lines("n"))
end

function modes.library()
  print(("%.2f"):format(0.5), utf8.len("zwölf"), math.maxinteger // 3, os.time() > 0)
end

modes[arg[1]]()
