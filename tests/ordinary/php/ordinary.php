<?php
// The usual ways of a PHP program. The argument chooses one.

function descend(int $depth): int
{
    return $depth === 0 ? 0 : descend($depth - 1) + $depth;
}

switch ($argv[1]) {
    case "fscanf":
        for ($total = 0; fscanf(STDIN, "%d", $number) === 1; $total += $number);
        echo $total, "\n";
        break;
    case "stream":
        echo array_sum(file("php://stdin")), "\n";
        break;
    case "readline":
        echo (int) readline() + (int) readline(), "\n";
        break;
    case "exit":
        fwrite(STDERR, implode("\n", range(1, 20000)));
        echo implode("\n", range(1, 200000));
        exit(0);
    case "recursion":
        echo descend(500000), "\n";
        break;
    case "memory":
        echo strlen(str_repeat("x", 150 << 20)), "\n";
        break;
    case "scratch":
        $file = tmpfile();
        fwrite($file, "1 2");
        rewind($file);
        echo fgets($file), "\n";
        break;
    case "library":
        $heap = new SplMinHeap();
        $heap->insert(preg_match('/^\pL+$/u', "zwölf"));
        echo json_encode([$heap->top(), ctype_digit("12"), date("Y") > 2000]), "\n";
        break;
    default:
        exit(2);
}
