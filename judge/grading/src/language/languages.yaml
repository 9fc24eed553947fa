# The built-in languages. docs/languages.md explains every key and placeholder.
version: 1
languages:
  c:
    name: C
    extensions: [c]
    companions: [h, inc]
    tools: [gcc, cc, clang]
    main_marker: main (
    input_markers: [scanf, stdin, getchar, getchar_unlocked, gets, read (]
    comments: [//, /*]
    compile: ["{tool}", -O2, -std=gnu17, -pipe, -pthread, -DONLINE_JUDGE, -I., -Iinclude, -o, "{binary}", "{sources}", -lm]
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
    main_marker: main (
    input_markers: [cin, scanf, stdin, getchar, getchar_unlocked, gets, read (]
    comments: [//, /*]
    compile: ["{tool}", -O2, -std=gnu++20, -pipe, -pthread, -DONLINE_JUDGE, "{precompiled}", -I., -Iinclude, -o, "{binary}", "{sources}"]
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
    helpers: [cc]
    locate: [--print, sysroot]
    main_marker: fn main (
    input_markers: [stdin]
    comments: [//, /*]
    needs_utf8: true
    compile: ["{tool}", -O, --edition, "2021", --crate-name, submission, --cap-lints, allow, -C, strip=symbols, -o, "{binary}", "{entry}"]
    # Code that uses newer syntax gets a second chance.
    compile_fallback: ["{tool}", -O, --edition, "2024", --crate-name, submission, --cap-lints, allow, -C, strip=symbols, -o, "{binary}", "{entry}"]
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
    out_of_memory: ["\nMemoryError", ArrayMemoryError]
    sample: |
      print(sum(map(int, input().split())))

  java:
    name: Java
    extensions: [java]
    adapter: java
    tools: [javac]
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
    run: ["{home}/bin/java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmn{young}m", "-Xms{first_heap}m", "-Xmx{heap_and_young}m", -Xss128m, "-XX:ThreadStackSize=65536", -DONLINE_JUDGE=true, "-Xlog:disable", -Dfile.encoding=UTF-8, "-Djava.io.tmpdir=.", -cp, "{program}/classes", "{entry}"]
    memory_allowance: 192
    out_of_memory: ["Java heap space", "Requested array size", java.lang.StackOverflowError]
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
    locate: [-p, process.execPath]
    main_marker: require.main ===
    input_markers: [stdin, readFileSync ( 0]
    comments: [//, /*]
    compile: ["{tool}", --check, "{entry}"]
    run: ["{tool}", "--max-old-space-size={heap}", "--stack-size={stack_kib}", "{program}/{entry}"]
    environment: {OPENSSL_CONF: /dev/null}
    memory_allowance: 128
    out_of_memory: ["heap out of memory", "Array buffer allocation failed", "Maximum call stack size exceeded", "Fatal JavaScript invalid size error"]
    sample: |
      const [a, b] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
      console.log(a + b);

  octave:
    name: Octave
    aliases: [matlab]
    extensions: [m]
    adapter: octave
    tools: [octave-cli]
    comments: ["%", "#"]
    needs_utf8: true
    compile: ["{tool}", --norc, --quiet, --no-history, gridjudge_check.m]
    run: ["{tool}", --norc, --quiet, --no-history, --path, "{program}", "{program}/{entry}"]
    environment: {OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1"}
    memory_allowance: 64
    out_of_memory: ["out of memory or dimension too large"]
    sample: |
      printf("%d\n", sum(fscanf(stdin, "%d")));
