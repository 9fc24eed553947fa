// The usual ways of a D program. The argument chooses one.

import core.stdc.stdlib : exit;
import core.thread : Thread;
import std.algorithm : map, sum;
import std.bigint : BigInt;
import std.conv : to;
import std.stdio;

long total(File source)
{
    return source.byLine.map!(to!long).sum;
}

void manyLines(File target)
{
    foreach (number; 0 .. 200_000)
        target.writeln(number);
}

long descend(int depth)
{
    return depth == 0 ? 0 : descend(depth - 1) + depth;
}

int main(string[] arguments)
{
    switch (arguments[1])
    {
    case "readf":
        int count, first;
        readf(" %d %d", &count, &first);
        writeln(count, " ", first);
        break;
    case "lines":
        writeln(total(stdin));
        break;
    case "dev-stdin":
        writeln(total(File("/dev/stdin")));
        break;
    case "exit":
        stderr.writeln("leaving");
        manyLines(stdout);
        exit(0);
    case "recursion":
        writeln(descend(100_000));
        break;
    case "threads":
        new Thread({ writeln(descend(1_000_000)); }, 1UL << 28).start().join();
        break;
    case "garbage":
        int[] block;
        foreach (round; 0 .. 2000)
            block = new int[100_000];
        writeln(block.length);
        break;
    case "scratch":
        auto file = File.tmpfile;
        manyLines(file);
        file.rewind;
        writeln(total(file));
        break;
    case "library":
        writefln("%.2f zwölf %s", 0.5, BigInt(2) ^^ 80);
        break;
    default:
        return 2;
    }
    return 0;
}
