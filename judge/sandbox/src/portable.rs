//! Systems other than Linux: no isolation, and limits on wall time and output only.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::capture::Capture;
use crate::request::Step;
use crate::{Command, Conversation, End, Error, Exceeded, Limits, Role, Run, Spec, Tier};

/// A place in which to run one program.
pub struct Sandbox {
    spec: Spec,
}

impl Sandbox {
    /// Fails for every tier but [`Tier::None`].
    pub fn open(tier: Tier, spec: &Spec) -> Result<Self, Error> {
        match tier {
            Tier::None => Ok(Self { spec: spec.clone() }),
            _ => Err(Error("isolation needs Linux".to_owned())),
        }
    }

    /// Where commands find the program's folder.
    pub fn program_dir(&self) -> &Path {
        &self.spec.program
    }

    /// Runs a command to its end. CPU time is unknown here, so wall time stands in for it.
    pub fn run(
        &mut self,
        command: &Command,
        input: &mut dyn Read,
        output: &mut dyn Write,
    ) -> Result<Run, Error> {
        let scratch = tempfile::tempdir_in(&self.spec.temp).step("making the scratch folder")?;
        self.run_in(scratch.path(), command, input, output).step("running the program")
    }

    pub fn converse(
        &mut self,
        _: &Command,
        _: (&mut Self, &Command),
        _: &[End],
    ) -> Result<Conversation, Error> {
        Err(Error("interactive problems need Linux".to_owned()))
    }

    fn run_in(
        &self,
        scratch: &Path,
        command: &Command,
        input: &mut dyn Read,
        output: &mut dyn Write,
    ) -> io::Result<Run> {
        for path in &command.at_hand {
            std::fs::copy(path, scratch.join(path.file_name().unwrap_or_default()))?;
        }
        let file = || tempfile::tempfile_in(&self.spec.temp);
        let (mut stdin, mut stdout, mut stderr) = (file()?, file()?, file()?);
        io::copy(input, &mut stdin)?;
        stdin.rewind()?;
        let (executable, arguments) =
            command.arguments.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        // Toolchains elsewhere need their environment (SystemRoot, SDKROOT), so it is inherited.
        let mut child = std::process::Command::new(executable)
            .args(arguments)
            .envs(command.environment.iter().filter(|(name, _)| name != "PATH").cloned())
            .env("TMPDIR", scratch)
            .current_dir(if self.spec.role == Role::Build { &self.spec.program } else { scratch })
            .stdin(Stdio::from(stdin))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let started = Instant::now();
        let end = watch(&mut child, &stdout, started, command.limits);
        let wall = started.elapsed();
        // It may have ended already.
        let _ = child.kill();
        child.wait()?;
        stdout.rewind()?;
        let written = match &command.output_file {
            Some(name) => std::fs::File::open(scratch.join(name)).ok(),
            None => Some(stdout),
        };
        if let Some(file) = &written {
            io::copy(&mut file.take(command.limits.output_bytes), output)?;
        }
        stderr.rewind()?;
        let (mut capture, mut chunk) = (Capture::default(), [0; 8192]);
        while let count @ 1.. = stderr.read(&mut chunk)? {
            capture.push(&chunk[..count]);
        }
        Ok(Run {
            end: end?,
            cpu: wall,
            wall,
            memory_bytes: 0,
            refused: Default::default(),
            lacks_output_file: written.is_none(),
            disturbance: None,
            stderr: capture.into_bytes(),
        })
    }
}

fn watch(
    child: &mut Child,
    stdout: &std::fs::File,
    started: Instant,
    limits: Limits,
) -> io::Result<End> {
    loop {
        let status = child.try_wait()?;
        if stdout.metadata()?.len() > limits.output_bytes {
            return Ok(End::Stopped(Exceeded::Output));
        }
        match status {
            Some(status) => return Ok(End::Exited(status.code().unwrap_or(-1))),
            None if started.elapsed() > limits.cpu.min(limits.wall) => {
                return Ok(End::Stopped(Exceeded::Wall { wanted_cpu: true }));
            }
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(script: &str, seconds: f64) -> (End, Vec<u8>) {
        let temp = tempfile::tempdir().unwrap();
        let folder = temp.path().to_owned();
        let spec = Spec {
            role: Role::Run,
            program: folder.clone(),
            exposed: vec![],
            hidden: vec![],
            temp: folder,
        };
        assert!(Sandbox::open(Tier::Landlock, &spec).is_err());
        let mut sandbox = Sandbox::open(Tier::None, &spec).unwrap();
        assert_eq!(sandbox.program_dir(), temp.path());
        let time = Duration::from_secs_f64(seconds);
        let limits = Limits { cpu: time, wall: time, memory_bytes: 1 << 30, output_bytes: 1000 };
        let arguments = ["/bin/sh", "-c", script].map(String::from).to_vec();
        let mut output = Vec::new();
        let command =
            Command { arguments, environment: vec![], at_hand: vec![], output_file: None, limits };
        let mut other = Sandbox::open(Tier::None, &spec).unwrap();
        assert!(sandbox.converse(&command, (&mut other, &command), &[]).is_err());
        let run = sandbox.run(&command, &mut &b"input\n"[..], &mut output).unwrap();
        (run.end, output)
    }

    #[test]
    fn passes_input_and_output_and_keeps_its_limits() {
        assert_eq!(run("read x; echo $x; exit 3", 30.0), (End::Exited(3), b"input\n".to_vec()));
        assert_eq!(run("while :; do echo y; done", 30.0).0, End::Stopped(Exceeded::Output));
        assert!(matches!(run("while :; do :; done", 0.1).0, End::Stopped(Exceeded::Wall { .. })));
    }
}
