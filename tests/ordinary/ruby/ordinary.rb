# The usual ways of a Ruby program. The argument chooses one.

require "set"
require "tempfile"
require "timeout"

def descend(depth)
  depth.zero? ? 0 : descend(depth - 1) + depth
end

case ARGV.shift
when "gets" then puts Array.new(gets.to_i) { gets.to_i }.sum
when "read" then puts $stdin.read.split.sum(&:to_i)
when "dev-stdin" then puts File.readlines("/dev/stdin").size
when "exit"
  warn((1..20_000).to_a)
  puts (1..200_000).to_a
  exit
when "recursion" then puts descend(8000)
when "threads"
  puts Timeout.timeout(20) { Array.new(8) { |number| Thread.new { number } }.sum(&:value) }
  puts Enumerator.new { |numbers| numbers << 1 }.next
when "scratch"
  Tempfile.create do |file|
    file.write("1 2")
    file.rewind
    puts file.read
  end
when "library" then puts Set[2**80].to_a, "zwölf".upcase, Rational(1, 3), Time.now.year > 2000
else exit 2
end
