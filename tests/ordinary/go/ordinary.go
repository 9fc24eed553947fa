// The usual ways of a Go program. The argument chooses one.
package main

import (
	"bufio"
	"fmt"
	"io"
	"math/big"
	"os"
	"regexp"
	"sort"
	"strconv"
	"sync"
	"time"
)

func sum(source io.Reader) (total int) {
	scanner := bufio.NewScanner(source)
	scanner.Split(bufio.ScanWords)
	for scanner.Scan() {
		number, _ := strconv.Atoi(scanner.Text())
		total += number
	}
	return
}

func manyLines(target io.Writer) {
	writer := bufio.NewWriter(target)
	defer writer.Flush()
	for number := 0; number < 200000; number++ {
		fmt.Fprintln(writer, number)
	}
}

func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + depth
}

func main() {
	switch os.Args[1] {
	case "scan":
		var count, first int
		fmt.Scan(&count, &first)
		fmt.Println(count, first)
	case "scanner":
		fmt.Println(sum(os.Stdin))
	case "dev-stdin":
		file, _ := os.Open("/dev/stdin")
		fmt.Println(sum(file))
	case "copy":
		io.Copy(os.Stdout, os.Stdin)
	case "exit":
		manyLines(os.Stderr)
		manyLines(os.Stdout)
		os.Exit(0)
	case "recursion":
		fmt.Println(descend(1000000))
	case "goroutines":
		var group sync.WaitGroup
		results := make(chan int, 1000)
		for number := 0; number < 1000; number++ {
			group.Add(1)
			go func() { defer group.Done(); time.Sleep(time.Millisecond); results <- 1 }()
		}
		group.Wait()
		fmt.Println(len(results))
	case "garbage":
		// More than half the limit stays alive, so the collector must know the limit.
		kept := make([][]byte, 170)
		for round := 0; round < 600; round++ {
			block := make([]byte, 1<<20)
			for place := 0; place < len(block); place += 4096 {
				block[place] = 1
			}
			kept[round%len(kept)] = block
		}
		fmt.Println(len(kept[0]))
	case "scratch":
		file, _ := os.CreateTemp("", "ordinary")
		defer os.Remove(file.Name())
		manyLines(file)
		file.Seek(0, io.SeekStart)
		fmt.Println(sum(file))
	case "library":
		words := regexp.MustCompile(`\pL+`).FindAllString("zwölf elf", -1)
		sort.Strings(words)
		fmt.Println(words, new(big.Int).MulRange(1, 30), time.Now().Year() > 2000)
	default:
		os.Exit(2)
	}
}
