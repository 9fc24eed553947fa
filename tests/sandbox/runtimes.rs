//! Languages whose runtimes manage memory and output themselves.

use crate::sandbox::trial::in_every_mode;

const LIMITS: &str = " --memory-limit 256 --time-limit 30";

fn java(body: &str) -> String {
    format!(
        "class A {{ public static void main(String[] a) {{ {body} System.out.println(\"done\"); }} }}"
    )
}

/// Keeps this many MiB alive.
fn java_hoard(mebibytes: u32) -> String {
    java(&format!(
        "var all = new byte[{mebibytes} * 16][]; for (int i = 0; i < all.length; i++) all[i] = new byte[1 << 16];"
    ))
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and the system's toolchains"]
fn exhausting_a_heap_is_mle() {
    in_every_mode(|trial| {
        trial.submit("a.java", &java_hoard(1000), LIMITS).is("MLE", "256 MiB");
        let node =
            "const all = []; while (all.length < 1000) all.push(new Array(1 << 17).fill(0.5));";
        trial.submit("a.js", node, LIMITS).is("MLE", "256 MiB");
        trial
            .submit("a.py", "kept = [b'x' * (1 << 20) + bytes(n) for n in range(1000)]", LIMITS)
            .is("MLE", "256 MiB");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and the system's toolchains"]
fn java_may_use_three_quarters_of_the_limit() {
    in_every_mode(|trial| {
        trial.submit("a.java", &java_hoard(192), LIMITS).is("AC", "");
        trial
            .submit(
                "a.java",
                &java("java.util.Arrays.fill(new byte[192 << 20], (byte) 1);"),
                LIMITS,
            )
            .is("AC", "");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and the system's toolchains"]
fn printing_100_megabytes_is_ole_in_every_language() {
    in_every_mode(|trial| {
        for (name, source) in [
            (
                "a.cpp",
                "#include <cstdio>\nint main() { for (int i = 0; i < 1e7; i++) std::puts(\"xxxxxxxxx\"); }",
            ),
            ("a.py", "for _ in range(100000): print('x' * 999)"),
            (
                "a.java",
                &java("for (int i = 0; i < 1e5; i++) System.out.println(\"x\".repeat(999));"),
            ),
            ("a.js", "for (let i = 0; i < 1e5; i++) console.log('x'.repeat(999));"),
            ("a.m", "for i = 1:1e5, disp(repmat('x', 1, 999)); end"),
        ] {
            trial.submit(name, source, LIMITS).is("OLE", "8 MiB");
        }
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and the system's toolchains"]
fn the_usual_ways_to_the_streams_work() {
    in_every_mode(|trial| {
        for (name, source) in [
            (
                "a.py",
                "assert 'nothing' in open('/dev/stdin').read()\nopen('/dev/stdout', 'w').write('done')",
            ),
            (
                "a.js",
                "if (require('fs').readFileSync('/dev/stdin', 'utf8').includes('nothing')) console.log('done');",
            ),
            (
                "b.js",
                "require('readline').createInterface({input: process.stdin}).on('line', () => console.log('done'));",
            ),
            (
                "a.c",
                "#include <stdio.h>\nint main(void) { if (fopen(\"/proc/self/exe\", \"r\")) puts(\"done\"); }",
            ),
        ] {
            trial.submit(name, source, LIMITS).is("AC", "");
        }
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and the system's toolchains"]
fn a_runtimes_own_probe_is_not_reported_as_a_refusal() {
    in_every_mode(|trial| {
        let java =
            |body| java(&format!("try {{ {body} }} catch (Exception e) {{ throw new Error(e); }}"));
        for (name, source, refused) in [
            ("a.java", &*java("java.nio.file.Files.readString(java.nio.file.Path.of(\"x\"));"), ""),
            ("a.java", &java("java.nio.channels.SocketChannel.open();"), "a network socket"),
            ("a.java", &java("new ProcessBuilder(\"true\").start();"), "a child process"),
            ("a.py", "import asyncio, getpass, uuid\nasyncio.run(asyncio.sleep(0))\n1 / 0", ""),
            ("a.py", "import multiprocessing\nmultiprocessing.Pool(2)", "a child process"),
            ("a.js", "require('os').homedir(); throw 1;", ""),
            ("a.js", "require('child_process').execSync('true');", "a child process"),
            ("a.m", "error('no');", ""),
        ] {
            let message = trial.submit(name, source, LIMITS).is("RTE", refused).each("message");
            assert_eq!(message.contains("refused"), !refused.is_empty(), "{source}: {message}");
        }
    });
}
