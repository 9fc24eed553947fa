//! The usual ways of a Rust program. The argument chooses one.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, hint, panic, process, thread};

fn sum(text: &str) {
    println!("{}", text.split_whitespace().map(|word| word.parse::<u64>().unwrap()).sum::<u64>());
}

fn many_lines(out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    (0..200_000).try_for_each(|number| writeln!(out, "{number}"))
}

fn descend(depth: u64) -> u64 {
    match depth {
        0 => 0,
        _ => hint::black_box(descend(depth - 1)) + depth,
    }
}

fn main() -> io::Result<()> {
    match &*env::args().nth(1).unwrap() {
        "read-to-string" => sum(&io::read_to_string(io::stdin())?),
        "lines" => io::stdin().lines().for_each(|line| println!("{}", line.unwrap())),
        "dev-stdin" => sum(&fs::read_to_string("/dev/stdin")?),
        "copy" => _ = io::copy(&mut io::stdin().lock(), &mut io::stdout().lock())?,
        "raw-output" => many_lines(File::from(io::stdout().as_fd().try_clone_to_owned()?))?,
        "dev-stdout" => many_lines(File::create("/dev/stdout")?)?,
        "exit" => {
            many_lines(io::stderr())?;
            many_lines(io::stdout().lock())?;
            process::exit(0);
        }
        "caught-panic" => println!("{}", panic::catch_unwind(|| panic!("caught")).is_err()),
        "recursion" => println!("{}", descend(150_000)),
        "thread-recursion" => println!("{}", thread::spawn(|| descend(30_000)).join().unwrap()),
        "thread-stack" => {
            let deep = thread::Builder::new().name("deep".to_owned()).stack_size(1 << 30);
            println!("{}", deep.spawn(|| descend(2_000_000))?.join().unwrap());
        }
        "channels" => {
            let (sender, receiver) = mpsc::channel();
            thread::scope(|scope| (0..32).for_each(|_| _ = scope.spawn(|| sender.send(1))));
            let cores = thread::available_parallelism()?.get();
            println!("{} {}", receiver.try_iter().sum::<u32>(), cores > 0);
        }
        "scratch" => {
            let folder = env::temp_dir().join(format!("ordinary-{}", process::id()));
            fs::create_dir_all(&folder)?;
            many_lines(File::create("own.txt")?)?;
            fs::copy("own.txt", folder.join("copy"))?;
            sum(&fs::read_to_string(folder.join("copy"))?);
            fs::remove_dir_all(folder)?;
        }
        "library" => {
            let start = Instant::now();
            thread::sleep(Duration::from_millis(1));
            println!("{:?}", HashMap::from([(1, start.elapsed().is_zero())]));
        }
        _ => process::exit(2),
    }
    Ok(())
}
