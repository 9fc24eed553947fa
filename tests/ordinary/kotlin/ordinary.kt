// The usual ways of a Kotlin program. The argument chooses one.

import java.io.File
import java.io.StreamTokenizer
import kotlin.concurrent.thread
import kotlin.system.exitProcess

fun descend(depth: Int): Long = if (depth == 0) 0 else descend(depth - 1) + depth

fun main(arguments: Array<String>) {
    when (arguments[0]) {
        "lines" -> println(List(readln().toInt()) { readln().toLong() }.sum())
        "tokenizer" -> {
            val tokens = StreamTokenizer(System.`in`.bufferedReader())
            var total = 0L
            while (tokens.nextToken() != StreamTokenizer.TT_EOF) total += tokens.nval.toLong()
            println(total)
        }
        "dev-stdin" -> println(File("/dev/stdin").readLines().size)
        "exit" -> {
            System.err.println((1..20_000).joinToString("\n"))
            println((1..200_000).joinToString("\n"))
            exitProcess(0)
        }
        "recursion" -> println(descend(5_000))
        "thread-stack" -> Thread(null, { println(descend(1_000_000)) }, "deep", 1L shl 28).start()
        "scratch" -> {
            val file = File.createTempFile("ordinary", ".txt")
            thread { file.writeText("1 2") }.join()
            println(file.readText())
            file.delete()
        }
        "library" -> println("%.2f zwölf %s".format(0.5, 2.toBigInteger().pow(80)))
        else -> exitProcess(2)
    }
}
