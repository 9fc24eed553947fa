//! All printing: results to standard output; progress, notes and errors to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use gridjudge_base::Error;
use gridjudge_base::text::{CaseReader, legible, printable};
use indicatif::{ProgressBar, ProgressStyle};

use crate::status::Status;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// What a shell reports for a program that a closed pipe ended.
const CLOSED_PIPE: i32 = 141;

/// The bar on screen, which must make way for whatever is printed.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// The command has more to do than print.
static OUTLIVES_READER: AtomicBool = AtomicBool::new(false);
/// Why nothing more is printed.
static LOST_OUTPUT: OnceLock<io::ErrorKind> = OnceLock::new();

/// From now on the command goes on if its standard output is closed or full. A command that writes
/// files calls this, so that `| head` does not cost them.
pub fn outlive_reader() {
    OUTLIVES_READER.store(true, Ordering::Relaxed);
}

/// Ends a command that would otherwise print to nobody for ever.
pub fn end_if_unread() {
    match LOST_OUTPUT.get() {
        Some(io::ErrorKind::BrokenPipe) => std::process::exit(CLOSED_PIPE),
        Some(_) => std::process::exit(Status::JudgeError as i32),
        None => {}
    }
}

/// Whether results were lost that a reader still wanted.
pub fn has_failed() -> bool {
    LOST_OUTPUT.get().is_some_and(|cause| *cause != io::ErrorKind::BrokenPipe)
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Someone else's text, with its control bytes disarmed.
pub fn plain(text: &str) -> String {
    printable(text.as_bytes())
}

/// Someone else's lines, disarmed and indented.
pub fn indented(text: &str, width: usize) -> String {
    let indent = |line| format!("{:width$}{line}", "").trim_end().to_owned();
    plain(text).lines().map(indent).collect::<Vec<_>>().join("\n")
}

/// Prints a result and a line end.
pub fn print(text: impl Display) {
    write_out(|| writeln!(anstream::stdout().lock(), "{text}"));
}

/// Prints a result exactly as it is.
pub fn print_raw(text: &str) {
    write_out(|| {
        let mut out = io::stdout().lock();
        out.write_all(text.as_bytes()).and_then(|()| out.flush())
    });
}

/// Prints all that a stream holds, exactly as it is.
pub fn pass_on(stream: &mut dyn io::Read) {
    write_out(|| {
        let mut out = io::stdout().lock();
        io::copy(stream, &mut out).and_then(|_| out.flush())
    });
}

/// Prints one line of JSON.
pub fn print_json(value: &impl serde::Serialize) {
    print_raw(&(serde_json::to_string(value).expect("reports have only string keys") + "\n"));
}

/// One line of standard input, with a prompt on a terminal.
pub fn ask(prompt: &str) -> Result<String, Error> {
    if io::stdin().is_terminal() {
        eprint!("{prompt}");
    }
    let mut line = String::new();
    io::stdin()
        .read_line(&mut line)
        .map_err(|cause| Error::input(format!("standard input: {cause}")))?;
    Ok(CaseReader::text(&line).trim_end_matches(['\r', '\n']).to_owned())
}

/// As [`ask`], but a terminal does not show what is typed.
pub fn ask_secret(prompt: &str) -> Result<String, Error> {
    match io::stdin().is_terminal() {
        true => rpassword::prompt_password(prompt).map_err(Error::input),
        false => ask(prompt),
    }
}

pub fn note(message: &str) {
    tell(FAINT, "note:", message);
}

pub fn warning(message: &str) {
    tell(CAUTION, "warning:", message);
}

/// Prints an error, and gives its exit status.
pub fn fail(error: &Error) -> Status {
    tell(BAD, "error:", &error.to_string());
    error.into()
}

fn tell(style: Style, label: &str, message: &str) {
    // A message may name people, and may have several lines.
    let disarm = |line: &str| Vec::from_iter(line.split('\t').map(legible)).join("\t");
    let message = Vec::from_iter(message.split('\n').map(disarm)).join("\n");
    let line = format!("{} {message}", paint(style, label));
    // With standard error gone there is nobody left to tell.
    let _ = around_bar(|| writeln!(anstream::stderr().lock(), "{line}"));
}

fn write_out(write: impl FnOnce() -> io::Result<()>) {
    if LOST_OUTPUT.get().is_none()
        && let Err(cause) = around_bar(write)
        && LOST_OUTPUT.set(cause.kind()).is_ok()
        && has_failed()
    {
        fail(&Error::judge(format!("cannot write to standard output: {cause}")));
    }
    if !OUTLIVES_READER.load(Ordering::Relaxed) {
        end_if_unread();
    }
}

fn around_bar<T>(write: impl FnOnce() -> T) -> T {
    let bar = BAR.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// A progress line that shows on a terminal only, and goes away when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(total: usize) -> Self {
        let template = match total {
            0 | 1 => "{spinner} {wide_msg}",
            _ => "{spinner} [{bar:24}] {pos}/{len} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("=> "));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
            *BAR.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar.clone());
        }
        Self(bar)
    }

    pub fn say(&self, message: &str) {
        if !self.0.is_hidden() {
            self.0.set_message(plain(message));
        }
    }

    pub fn advance(&self) {
        self.advance_by(1);
    }

    pub fn advance_by(&self, steps: usize) {
        self.0.inc(steps as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        *BAR.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
