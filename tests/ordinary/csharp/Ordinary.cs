// The usual ways of a C# program. The argument chooses one.

using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

class Ordinary
{
    static long Descend(int depth) => depth == 0 ? 0 : Descend(depth - 1) + depth;

    static void ManyLines(Stream target)
    {
        using (var writer = new StreamWriter(target))
            for (var number = 0; number < 200000; number++) writer.WriteLine(number);
    }

    static int Main(string[] arguments)
    {
        switch (arguments[0])
        {
            case "lines":
                var count = int.Parse(Console.ReadLine());
                Console.WriteLine(Enumerable.Range(0, count).Sum(_ => long.Parse(Console.ReadLine())));
                break;
            case "stream":
                Console.Write(new StreamReader(Console.OpenStandardInput()).ReadToEnd());
                break;
            case "exit":
                ManyLines(Console.OpenStandardError());
                ManyLines(Console.OpenStandardOutput());
                Environment.Exit(0);
                break;
            case "caught":
                try { Console.WriteLine(((string)null).Length); }
                catch (NullReferenceException) { Console.WriteLine("caught"); }
                break;
            case "recursion":
                Console.WriteLine(Descend(50000));
                break;
            case "thread-stack":
                new Thread(() => Console.WriteLine(Descend(1000000)), 1 << 28).Start();
                break;
            case "tasks":
                var tasks = Enumerable.Range(0, 8).Select(number => Task.Run(() => number));
                Console.WriteLine(Task.WhenAll(tasks).Result.Sum());
                break;
            case "garbage":
                Console.WriteLine(Enumerable.Range(0, 2000).Sum(_ => Enumerable.Range(0, 10000).ToList().Count));
                break;
            case "scratch":
                var name = Path.GetTempFileName();
                ManyLines(File.Create(name));
                Console.WriteLine(File.ReadAllLines(name).Length);
                File.Delete(name);
                break;
            case "library":
                var word = Regex.Match("12 zwölf", @"\p{L}+").Value;
                Console.WriteLine($"{0.5:F2} {word} {BigInteger.Pow(2, 80)} {DateTime.Now.Year > 2000}");
                break;
            default:
                return 2;
        }
        return 0;
    }
}
