//! Builds and runs that blame a program only once its language is known to work here.

use std::path::Path;
use std::sync::PoisonError;
use std::time::{Duration, Instant};

use gridjudge_base::{Content, Error};
use gridjudge_problem::{Case, Checker, Limits, Problem, Protocol, Verdict};

use super::jury_program::JuryProgram;
use super::runner::{Execution, Runner};
use crate::build::{Context, Manner};
use crate::language::Language;
use crate::{Judge, Judgement, Program, Source, Unbuilt};

/// After this long a failed language is tried again, since a server outlives a full disk.
const RETRY_AFTER: Duration = Duration::from_secs(2);

impl Judge {
    /// Builds a source for a problem, or finds it built. `in_bulk` says that many builds follow.
    pub fn build<'a>(
        &self,
        source: &Source<'a>,
        problem: &Problem,
        in_bulk: bool,
    ) -> Result<Program<'a>, Unbuilt> {
        if let Some(refusal) = &source.refusal {
            return Err(Unbuilt::rejected(refusal, String::new()));
        }
        let own = &problem.submissions;
        let (is_unbuffered, is_debugged) = (own.is_unbuffered, own.is_debugged);
        let context = Context {
            limits: problem.program_limits.build,
            matrix: problem.checker.matrix(),
            in_bulk,
            manner: Manner { named_files: own.named_files.clone(), is_unbuffered, is_debugged },
        };
        let whole = source.for_problem(self, problem)?;
        let built = self.build_source(&whole, &context);
        if let Err(Unbuilt::Rejected(_)) = built {
            self.check_health(source.language)?;
            self.check_flags(&whole, &context)?;
        }
        let handed_in = problem.cases.iter().any(Case::is_static).then(|| source.files.clone());
        Ok(Program { handed_in, ..built? })
    }

    /// A compiler that lacks a standard or a sanitizer must not make that a contestant's error.
    fn check_flags(&self, source: &Source<'_>, context: &Context) -> Result<(), Error> {
        let (language, flags) = (source.language, &source.files.flags);
        // The sample has none of the problem's files that a flag may name.
        let names_file = flags
            .iter()
            .any(|flag| source.files.contents.contains_key(flag.trim_start_matches("./")));
        if (flags.is_empty() && !context.manner.is_debugged) || names_file || !language.has_sample()
        {
            return Ok(());
        }
        let mut sample = sample_of(language);
        sample.files.flags.clone_from(flags);
        match self.build_source(&sample, context) {
            Ok(_) => Ok(()),
            Err(Unbuilt::Failed(error)) => Err(error),
            Err(Unbuilt::Rejected(judgement)) => Err(Error::judge(format!(
                "{} does not work here with the standard or the flags that are asked for\n{}",
                language.name(),
                judgement.detail
            ))),
        }
    }

    /// Builds a file or folder of the problem's. A missing toolchain is the judge's fault, and a
    /// source that does not build is bad input.
    pub fn build_jury_program(
        &self,
        problem: &Problem,
        path: &Path,
    ) -> Result<JuryProgram<'_>, Error> {
        self.build_jury_source(
            problem,
            path,
            &Source::of_jury_program(self, problem, path, &problem.root)?,
        )
    }

    /// As [`Judge::build_jury_program`], for a source that has been read from `path`.
    pub fn build_jury_source<'a>(
        &'a self,
        problem: &Problem,
        path: &Path,
        source: &Source<'a>,
    ) -> Result<JuryProgram<'a>, Error> {
        self.hide(problem.root.clone());
        let mut context = Context { limits: problem.program_limits.build, ..Context::default() };
        context.manner.is_unbuffered = matches!(&problem.checker, Checker::Custom(custom)
            if custom.interactor.as_deref() == Some(path)
                && (problem.submissions.is_unbuffered || matches!(custom.protocol, Protocol::Dmoj(_))));
        let program = match self.build_source(source, &context) {
            Ok(program) => program,
            Err(Unbuilt::Failed(error)) => return Err(error),
            Err(Unbuilt::Rejected(judgement)) => {
                self.check_health(source.language)?;
                let cause = format!("{}\n{}", judgement.message, judgement.detail);
                return Err(Error::in_file(path, cause));
            }
        };
        let name = path.strip_prefix(&problem.root).unwrap_or(path).display().to_string();
        let (limits, digest) = (problem.program_limits.checker, source.digest());
        Ok(JuryProgram::new(self, program, name, limits, digest))
    }

    /// Builds and runs a language's sample program, once. A failed build or run is blamed on a
    /// contestant only after this has passed.
    pub fn check_health(&self, language: &Language) -> Result<(), Error> {
        let mut health = language.health.lock().unwrap_or_else(PoisonError::into_inner);
        health.take_if(|(result, tried)| result.is_err() && tried.elapsed() > RETRY_AFTER);
        health.get_or_insert_with(|| (self.try_sample(language), Instant::now())).0.clone()
    }

    fn try_sample(&self, language: &Language) -> Result<(), Error> {
        language.toolchain()?;
        if !language.has_sample() {
            return Ok(());
        }
        let broken = |judgement: Judgement| {
            let (name, message, detail) = (language.name(), judgement.message, judgement.detail);
            Error::judge(format!(
                "{name} does not work here: a known good program failed ({message})\n{detail}"
            ))
        };
        let source = sample_of(language);
        let program =
            self.build_source(&source, &Default::default()).map_err(|unbuilt| match unbuilt {
                Unbuilt::Failed(error) => error,
                Unbuilt::Rejected(judgement) => broken(*judgement),
            })?;
        let limits = Limits { time_seconds: 30.0, ..Limits::DEFAULT };
        let execution = Runner::new(self, program, limits)
            .execute(None, &Content::Bytes(b"19 23\n".to_vec()))?;
        let printed = execution.output.text()?;
        match execution.failure {
            None if printed.trim() == "42" || language.definition.only_validates => Ok(()),
            None => {
                Err(broken(Judgement::new(Verdict::WA, "it did not print 42").with_detail(printed)))
            }
            Some(failure) => Err(broken(failure)),
        }
    }
}

fn sample_of(language: &Language) -> Source<'_> {
    Source::from_text(language, "sample", language.definition.sample.clone().into_bytes())
}

impl Runner<'_> {
    /// Runs it on an input that belongs to no case. An error is the judge's fault.
    pub fn run(&self, input: &Content) -> Result<Execution, Error> {
        self.unless_broken(self.execute(None, input)?)
    }

    pub fn run_case(&self, case: &Case, input: &Content) -> Result<Execution, Error> {
        self.unless_broken(self.execute(Some(case), input)?)
    }

    pub(crate) fn unless_broken(&self, execution: Execution) -> Result<Execution, Error> {
        if execution.failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::RTE) {
            self.judge.check_health(self.program.language)?;
        }
        Ok(execution)
    }
}
