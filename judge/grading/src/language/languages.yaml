# The built-in languages. docs/grading/own-languages.md explains every key and placeholder.
version: 1
languages:
  c:
    name: C
    extensions: [c]
    companions: [h, inc]
    tools: [gcc, cc, clang]
    install: apt install gcc
    main_marker: main (
    input_markers: [scanf, stdin, getchar, getchar_unlocked, gets, read (]
    comments: [//, /*]
    compile: ["{tool}", -O2, -std=gnu17, -pipe, -pthread, -DONLINE_JUDGE, -I., -Iinclude, -o, "{binary}", "{sources}", -lm]
    standards: {c89: -std=gnu89, c99: -std=gnu99, c11: -std=gnu11, c17: -std=gnu17, c23: -std=gnu2x}
    debug: [-g, -O1, -no-pie, "-fsanitize=address,undefined", -fno-sanitize-recover=all, -fno-omit-frame-pointer]
    # Finding leaks takes a second process. Memory that is held back after its release counts too.
    debug_environment: &sanitizers
      ASAN_OPTIONS: detect_leaks=0:verify_asan_link_order=0:quarantine_size_mb=32:print_legend=0:handle_abort=1
      UBSAN_OPTIONS: print_stacktrace=1
    run: ["{program}/{binary}"]
    sample: |
      #include <stdio.h>
      int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); }

  cpp:
    name: C++
    aliases: [c++, cxx]
    extensions: [cpp, cc, cxx, c++, C]
    companions: [h, hpp, hh, hxx, inc, ipp, tpp]
    links_c: true
    tools: [g++, c++, clang++]
    install: apt install g++
    main_marker: main (
    input_markers: [cin, scanf, stdin, getchar, getchar_unlocked, gets, read (]
    comments: [//, /*]
    compile: ["{tool}", -O2, -std=gnu++20, -pipe, -pthread, -DONLINE_JUDGE, "{precompiled}", -I., -Iinclude, -o, "{binary}", "{sources}"]
    standards: {c++98: -std=gnu++98, c++11: -std=gnu++11, c++14: -std=gnu++14, c++17: -std=gnu++17, c++20: -std=gnu++20, c++23: -std=gnu++2b}
    debug: [-g, -O1, -no-pie, "-fsanitize=address,undefined", -fno-sanitize-recover=all, -fno-omit-frame-pointer, -D_GLIBCXX_DEBUG, -D_GLIBCXX_ASSERTIONS]
    debug_environment: *sanitizers
    precompiled_header: bits/stdc++.h
    run: ["{program}/{binary}"]
    out_of_memory: ["std::bad_alloc"]
    sample: |
      #include <cstdio>
      #include <vector>
      int main() { std::vector<int> n(2); if (std::scanf("%d %d", &n[0], &n[1]) == 2) std::printf("%d\n", n[0] + n[1]); }

  rust:
    name: Rust
    extensions: [rs]
    tools: [rustc]
    install: rustup default stable
    helpers: [cc]
    locate: [--print, sysroot]
    main_marker: fn main (
    input_markers: [stdin]
    comments: [//, /*]
    needs_utf8: true
    compile: ["{tool}", -O, --edition, "2021", --crate-name, submission, --cap-lints, allow, -C, strip=symbols, -o, "{binary}", "{entry}"]
    # Code that uses newer syntax gets a second chance.
    compile_fallback: ["{tool}", -O, --edition, "2024", --crate-name, submission, --cap-lints, allow, -C, strip=symbols, -o, "{binary}", "{entry}"]
    debug: [-C, debug-assertions=on, -C, overflow-checks=on]
    run: ["{program}/{binary}"]
    out_of_memory: ["memory allocation of "]
    sample: |
      fn main() {
          let text = std::io::read_to_string(std::io::stdin()).unwrap();
          println!("{}", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
      }

  python:
    name: Python
    aliases: [python3, py]
    extensions: [py, py3]
    adapter: python
    tools: [python3, python]
    install: apt install python3
    # A virtual environment's interpreter is a link, and finds its packages only under that name.
    locate:
      - -Ic
      - |
        import os, sys, sysconfig
        print(os.path.realpath(sys.executable) if sys.prefix == sys.base_prefix else sys.executable)
        print(os.path.join(sys.base_prefix, "bin", "python3"))
        print(sysconfig.get_path("purelib"))
    main_marker: __name__ ==
    input_markers: [input, stdin, fileinput, open ( 0]
    comments: ["#"]
    needs_utf8: true
    compile: ["{tool}", -I, -X, int_max_str_digits=0, -m, py_compile, "{entry}"]
    run: ["{tool}", "{program}/{entry}"]
    environment: {PYTHONINTMAXSTRDIGITS: "0", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", OPENBLAS_NUM_THREADS: "1"}
    debug_environment: {PYTHONDEVMODE: "1"}
    out_of_memory: ["\nMemoryError", ArrayMemoryError]
    sample: |
      print(sum(map(int, input().split())))

  pypy:
    name: PyPy
    variant_of: python
    aliases: [pypy3]
    tools: [pypy3]
    install: apt install pypy3
    locate: [-Ic, "import os, sys; print(os.path.realpath(sys.executable) if sys.prefix == sys.base_prefix else sys.executable); print(os.path.join(sys.base_prefix, 'bin', 'pypy3'))"]
    version: [-Ic, "import sys; print('PyPy %d.%d.%d, Python %d.%d' % (sys.pypy_version_info[:3] + sys.version_info[:2]))"]
    # The young generation would otherwise grow with the processor's cache.
    run_environment: {PYPY_GC_NURSERY: 4MB, PYPY_GC_MAX_DELTA: 32MB}
    memory_allowance: 128

  java:
    name: Java
    extensions: [java]
    adapter: java
    tools: [javac]
    install: apt install default-jdk-headless
    locate: ["-J-XshowSettings:properties", -version]
    locate_prefix: "java.home = "
    version: [-version]
    main_marker: void main (
    input_markers: [System . in, FileDescriptor . in, readln]
    comments: [//, /*]
    needs_utf8: true
    compile: ["{tool}", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", -J-Xmx1g, -encoding, UTF-8, "-proc:none", -nowarn, -d, classes, "{sources}"]
    # One array must fit in the old generation, so the young one comes on top of the limit.
    # Every thread has the stack that DOMjudge gives, and the main one twice that.
    run: ["{home}/bin/java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmn{young}m", "-Xms{first_heap}m", "-Xmx{heap_and_young}m", -Xss128m, "-XX:ThreadStackSize=65536", -DONLINE_JUDGE=true, "-Xlog:disable", -Dfile.encoding=UTF-8, "-Djava.io.tmpdir=.", "{debug}", -cp, "{program}/classes", "{entry}"]
    debug_run: [-ea]
    memory_allowance: 192
    out_of_memory: &java_out_of_memory ["Java heap space", "Requested array size", java.lang.StackOverflowError]
    sample: |
      public class Sample {
          public static void main(String[] arguments) {
              java.util.Scanner in = new java.util.Scanner(System.in);
              System.out.println(in.nextInt() + in.nextInt());
          }
      }

  javascript:
    name: JavaScript
    aliases: [js, node]
    extensions: [js, mjs, cjs]
    companions: [json]
    tools: [node, nodejs]
    install: apt install nodejs
    locate: [-p, process.execPath]
    main_marker: require.main ===
    input_markers: [stdin, readFileSync ( 0]
    comments: [//, /*]
    compile: ["{tool}", --check, "{entry}"]
    run: ["{tool}", "--max-old-space-size={heap}", "--stack-size={stack_kib}", "{program}/{entry}"]
    environment: {OPENSSL_CONF: /dev/null}
    memory_allowance: 128
    out_of_memory: &node_out_of_memory ["heap out of memory", "Array buffer allocation failed", "Maximum call stack size exceeded", "Fatal JavaScript invalid size error"]
    sample: |
      const [a, b] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
      console.log(a + b);

  octave:
    name: Octave
    aliases: [matlab]
    extensions: [m]
    adapter: octave
    tools: [octave-cli]
    install: apt install octave
    comments: ["%", "#"]
    needs_utf8: true
    compile: ["{tool}", --norc, --quiet, --no-history, gridjudge_check.m]
    run: ["{tool}", --norc, --quiet, --no-history, --path, "{program}", "{program}/{entry}"]
    environment: {OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1"}
    memory_allowance: 64
    out_of_memory: ["out of memory or dimension too large"]
    sample: |
      printf("%d\n", sum(fscanf(stdin, "%d")));

  go:
    name: Go
    aliases: [golang]
    extensions: [go]
    tools: [go]
    install: apt install golang-go
    locate: [env, GOROOT]
    version: [version]
    main_marker: func main (
    input_markers: [Stdin, Scan, Scanf, Scanln]
    comments: [//, /*]
    needs_utf8: true
    needs_identifier: true
    # Go ships no built library, so the usual packages are built once. Without a home it starts no telemetry.
    warm_up:
      - /bin/sh
      - -ec
      - |
        unset HOME
        "$0" build $(cd "$GOROOT/src"; ls -d bufio bytes cmp container/heap container/list errors fmt index/suffixarray io io/ioutil log maps math math/big math/bits math/cmplx math/rand os regexp runtime/debug slices sort strconv strings sync time unicode 2>/dev/null)
        rm -f "$GOCACHE/trim.txt"
      - "{tool}"
    compile:
      - /bin/sh
      - -ec
      - unset HOME; cp -Rs "$1/.go-cache" "$GOCACHE"; shift; "$0" build -buildmode=exe -o "$@"; rm -rf "$GOCACHE"
      - "{tool}"
      - "{warmed}"
      - "{binary}"
      - "{flags}"
      - "{sources}"
    run: ["{program}/{binary}"]
    environment: {GOROOT: "{home}", GOCACHE: "{program}/.go-cache", GOPATH: "{program}/.go", GOENV: "off", GOPROXY: "off", GOTOOLCHAIN: local, GOFLAGS: -buildvcs=false, CGO_ENABLED: "0", GOMAXPROCS: "1"}
    run_environment: {GOMEMLIMIT: "{heap}MiB"}
    memory_allowance: 32
    out_of_memory: ["runtime: out of memory", "goroutine stack exceeds"]
    sample: |
      package main
      import "fmt"
      func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

  kotlin:
    name: Kotlin
    aliases: [kt]
    extensions: [kt]
    runs_on: java
    tools: [kotlinc]
    install: sdk install kotlin
    version: [-version]
    main_marker: fun main (
    input_markers: [readLine, readln, readlnOrNull, "System . `in`"]
    comments: [//, /*]
    needs_utf8: true
    compile: ["{tool}", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", -J-Xmx1g, -J-Xss64m, -Dkotlin.colors.enabled=false, -nowarn, -include-runtime, -no-reflect, -d, "{binary}.jar", "{sources}"]
    run: ["{runtime_home}/bin/java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmn{young}m", "-Xms{first_heap}m", "-Xmx{heap_and_young}m", -Xss128m, "-XX:ThreadStackSize=65536", -DONLINE_JUDGE=true, "-Xlog:disable", -Dfile.encoding=UTF-8, "-Djava.io.tmpdir=.", "{debug}", -jar, "{program}/{binary}.jar"]
    debug_run: [-ea]
    # Conda's starter finds the compiler by the second.
    environment: {JAVA_HOME: "{runtime_home}", CONDA_PREFIX: "{home}"}
    memory_allowance: 192
    out_of_memory: *java_out_of_memory
    sample: |
      fun main() = println(readLine()!!.trim().split(" ").map { it.toInt() }.sum())

  csharp:
    name: "C#"
    aliases: ["c#", cs]
    extensions: [cs]
    tools: [mcs]
    install: apt install mono-mcs libmono-system-numerics4.0-cil
    expose: [/etc/mono]
    main_marker: Main (
    input_markers: [Console . In, Console . Read, Console . ReadLine, OpenStandardInput]
    comments: [//, /*]
    needs_utf8: true
    compile: ["{tool}", -optimize+, -unsafe, "-warn:0", "-codepage:utf8", "-define:ONLINE_JUDGE", "-r:System.Numerics", "-out:{binary}", "{sources}"]
    debug: [-debug, -checked+, "-define:DEBUG"]
    run: ["{home}/bin/mono", "{debug}", "{program}/{binary}"]
    debug_run: [--debug]
    environment: {MONO_DISABLE_SHARED_AREA: "1"}
    memory_allowance: 64
    out_of_memory: [System.OutOfMemoryException, StackOverflowException]
    sample: |
      using System.Linq;
      class Sample {
          static void Main() { System.Console.WriteLine(System.Console.ReadLine().Split().Sum(int.Parse)); }
      }

  typescript:
    name: TypeScript
    aliases: [ts]
    extensions: [ts]
    runs_on: javascript
    tools: [tsc]
    install: npm install --global typescript
    input_markers: [stdin, readFileSync ( 0]
    comments: [//, /*]
    needs_utf8: true
    # Without Node's declarations, which are a package of their own, right programs have type errors.
    # So only errors of syntax count, whose numbers have four digits and start with 1.
    compile:
      - /bin/sh
      - -c
      - |
        made=$1; shift
        "$0" --noLib --pretty false --target es2020 --module commonjs --esModuleInterop "$@" >.errors
        grep -E '\): error TS1[0-9]{3}:' .errors && exit 1
        test -f "$made" || ! cat .errors
      - "{tool}"
      - "{entry_stem}.js"
      - "{flags}"
      - "{entry}"
    run: ["{runtime}", "--max-old-space-size={heap}", "--stack-size={stack_kib}", "{program}/{entry_stem}.js"]
    environment: {OPENSSL_CONF: /dev/null}
    memory_allowance: 128
    out_of_memory: *node_out_of_memory
    sample: |
      import { readFileSync } from "fs";
      const [a, b]: number[] = readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
      console.log(a + b);

  haskell:
    name: Haskell
    aliases: [hs]
    extensions: [hs]
    tools: [ghc]
    install: apt install ghc
    helpers: [gcc]
    expose: [/var/lib/ghc]
    main_marker: main =
    input_markers: [getLine, getContents, interact, readLn, getChar, stdin]
    comments: ["--"]
    needs_utf8: true
    compile: ["{tool}", -O2, -v0, -w, -ferror-spans, -DONLINE_JUDGE, -outputdir, .objects, -o, "{binary}", "{entry}"]
    debug: [-fno-ignore-asserts]
    run: ["{program}/{binary}"]
    out_of_memory: [": Heap exhausted", ": out of memory", ": stack overflow"]
    sample: |
      main = getLine >>= print . sum . map (read :: String -> Int) . words

  ocaml:
    name: OCaml
    aliases: [ml]
    extensions: [ml]
    companions: [mli]
    tools: [ocamlopt]
    install: apt install ocaml-nox
    helpers: [gcc]
    version: [-version]
    main_marker: let ( ) =
    input_markers: [stdin, scanf, read_line, read_int]
    # Linking runs a module, so the other files go into a library, of which only what is used is linked.
    compile:
      - /bin/sh
      - -ec
      - |
        main=$1 made=$2 parts=$(ls ./*.mli 2>/dev/null || true); shift 2
        for word; do
          shift
          case $word in "$main") ;; ./*.ml) parts="$parts $word" ;; *) set -- "$@" "$word" ;; esac
        done
        set -- -O3 -w -a -I +unix -I +str "$@"
        [ -z "$parts" ] || "$0" "$@" -a -o parts.cmxa $("${0%/*}/ocamldep" -sort $parts)
        exec "$0" "$@" unix.cmxa str.cmxa ${parts:+parts.cmxa} "$main" -o "$made"
      - "{tool}"
      - "{entry}"
      - "{binary}"
      - "{sources}"
    debug: [-g]
    debug_environment: {OCAMLRUNPARAM: b}
    run: ["{program}/{binary}"]
    out_of_memory: [Out_of_memory, "Out of memory", Stack_overflow]
    sample: |
      let () = Scanf.scanf " %d %d" (fun a b -> Printf.printf "%d\n" (a + b))

  pascal:
    name: Pascal
    aliases: [pas, fpc]
    extensions: [pas, pp, dpr]
    companions: [inc]
    tools: [fpc]
    install: apt install fp-compiler fp-units-fcl
    version: [-iV]
    expose: [/etc/fpc.cfg]
    part_marker: unit
    input_markers: [read, readln, Read, ReadLn, Readln, READ, READLN]
    comments: [//]
    compile: ["{tool}", -O2, -Sg, -XS, -l-, -v0, -ve, -dONLINE_JUDGE, "-o./{binary}", "{flags}", "{entry}"]
    debug: [-O-, -gl, -Cr, -Co, -Ci, -Sa]
    run: ["{program}/{binary}"]
    out_of_memory: [Runtime error 203, EOutOfMemory]
    sample: |
      var a, b: longint;
      begin readln(a, b); writeln(a + b) end.

  d:
    name: D
    extensions: [d]
    tools: [gdc]
    install: apt install gdc
    main_marker: main (
    input_markers: [stdin, readln, readf, scanf]
    comments: [//, /*]
    needs_utf8: true
    needs_identifier: true
    compile: ["{tool}", -O2, -frelease, -pipe, -fversion=ONLINE_JUDGE, -o, "{binary}", "{sources}"]
    debug: [-g, -fno-release, -fbounds-check=on]
    run: ["{program}/{binary}"]
    out_of_memory: [OutOfMemoryError]
    sample: |
      import std.stdio;
      void main() { int a, b; readf(" %d %d", &a, &b); writeln(a + b); }

  ruby:
    name: Ruby
    aliases: [rb]
    extensions: [rb]
    tools: [ruby]
    install: apt install ruby
    locate: [--disable-gems, -rrbconfig, -e, puts RbConfig.ruby]
    main_marker: __FILE__ ==
    input_markers: [gets, STDIN, stdin, ARGF, readlines]
    comments: ["#"]
    needs_utf8: true
    compile: ["{tool}", --disable-gems, -c, "{entry}"]
    run: ["{tool}", -I, "{program}", "{program}/{entry}"]
    run_environment: {RUBY_THREAD_VM_STACK_SIZE: "268435456"}
    memory_allowance: 32
    out_of_memory: [NoMemoryError, SystemStackError]
    sample: |
      puts gets.split.sum(&:to_i)

  php:
    name: PHP
    extensions: [php]
    tools: [php]
    install: apt install php-cli
    version: [-n, --version]
    input_markers: [STDIN, stdin, readline]
    comments: [//, /*, "#"]
    compile: ["{tool}", -n, -l, "{entry}"]
    # No php.ini is read. An extension that is not installed is passed over.
    run: ["{tool}", -n, -ddisplay_startup_errors=0, -dlog_errors=0, -ddisplay_errors=stderr, -dmemory_limit=-1, -dextension=ctype, -dextension=readline, -dextension=bcmath, -dextension=gmp, -dextension=mbstring, "{program}/{entry}"]
    memory_allowance: 32
    out_of_memory: ["Fatal error: Out of memory"]
    sample: |
      <?php fscanf(STDIN, "%d %d", $a, $b); echo $a + $b, "\n";

  perl:
    name: Perl
    extensions: [pl]
    companions: [pm]
    tools: [perl]
    install: apt install perl
    version: [-e, "print qq(perl $^V)"]
    input_markers: [STDIN, "<>"]
    comments: ["#"]
    compile: ["{tool}", -I., -c, "{entry}"]
    run: ["{tool}", "-I{program}", "{debug}", "{program}/{entry}"]
    debug_run: [-w]
    environment: {PERL_HASH_SEED: "0"}
    out_of_memory: [Out of memory]
    sample: |
      my ($first, $second) = split " ", <STDIN>;
      print $first + $second, "\n";

  lua:
    name: Lua
    extensions: [lua]
    tools: [lua5.4, lua, lua5.3]
    install: apt install lua5.4
    version: [-v]
    input_markers: [io . read, io . lines, stdin]
    comments: ["--"]
    compile: ["{tool}", -e, "local _, cause = loadfile(arg[0]); io.stderr:write(cause or ''); os.exit(cause and 1 or 0)", "{entry}"]
    run: ["{tool}", "{program}/{entry}"]
    environment: {LUA_PATH: "{program}/?.lua;;"}
    out_of_memory: [not enough memory]
    sample: |
      local a, b = io.read("n", "n")
      print(a + b)

  checktestdata:
    name: Checktestdata
    only_validates: true
    extensions: [ctd]
    tools: [pyctd]
    install: pipx install checktestdata
    compile: ["{tool}", --convert, converted.py, "{entry}"]
    run: ["{tool}", "{program}/{entry}"]
    environment: {PYTHONDONTWRITEBYTECODE: "1"}
    sample: |
      INT(0, 99) SPACE INT(0, 99) NEWLINE EOF
