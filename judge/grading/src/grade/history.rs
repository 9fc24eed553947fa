//! Earlier results, kept in the cache so that a second run grades only what has changed.
//!
//! A submission's cached is keyed by all that its runs depend on: its name and files, the limits,
//! the toolchain, the tier and this very executable. Within it, each case is keyed by its files
//! and its checker. `JE` is never kept.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use gridjudge_base::{CacheEntry, Content, Digest, Error};
use gridjudge_problem::{Case, Limits, Verdict};
use gridjudge_puzzles::picture::Player;
use serde::{Deserialize, Serialize};

use crate::{CaseResult, Judge, Judgement, Plan, Reuse, Source};

const RESULTS: &str = "results.json";
/// Larger outputs are kept only for those who need them, or they would crowd out the results.
const SMALL_OUTPUT: u64 = 64 << 10;

pub(crate) struct History<'a> {
    judge: &'a Judge,
    reuse: Reuse,
    shared_key: Digest,
    /// For each case of the plan; `None` where the problem is at fault.
    case_keys: Vec<Option<String>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Results {
    rejection: Option<Judgement>,
    /// By the case's name.
    cases: BTreeMap<String, Kept>,
}

/// A case's result, with the parts that its JSON leaves out.
#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    /// The output is in a file of this name.
    key: String,
    result: CaseResult,
    player: Option<Player>,
    public_message: Option<String>,
}

/// One submission's earlier results, and the new ones that will replace them.
pub(crate) struct CachedResults<'a> {
    history: &'a History<'a>,
    key: String,
    earlier: Results,
    earlier_files: Mutex<Option<CacheEntry>>,
    new: Mutex<Results>,
    new_files: PathBuf,
}

impl<'a> History<'a> {
    /// `programs` are the hashes of the sources from which the problem's own programs were built.
    pub fn open(
        judge: &'a Judge,
        plan: &Plan<'_>,
        programs: &[&str],
        reuse: Reuse,
    ) -> Result<Self, Error> {
        let problem = plan.problem;
        let mut shared_key = Digest::default();
        shared_key.add(own_hash()?).add_value(&(judge.probe().0, problem.program_limits.build));
        shared_key
            .add(&problem.name)
            .add(problem.checker.to_string())
            .add_value(&(&problem.submissions.languages, programs));
        let own = &problem.submissions;
        shared_key.add_value(&(&own.standards, &own.compiler_flags, own.is_debugged));
        // A build that failed may succeed with other included files.
        if problem.submissions.include.is_some() {
            shared_key.add(problem.digest(&plan.cases[..1])?);
        }
        let key = |case: &&Case| {
            let mut key = Digest::default();
            key.add(problem.case_digest(case).ok()?).add_value(&problem.is_proved(case).ok()?);
            Some(key.finish())
        };
        Ok(Self { judge, reuse, shared_key, case_keys: plan.cases.iter().map(key).collect() })
    }

    /// `None` where the judge is at fault, which grading will then report.
    pub fn cached(
        &'a self,
        name: &str,
        source: &Source<'_>,
        limits: Limits,
    ) -> Option<CachedResults<'a>> {
        let mut key = self.shared_key.clone();
        key.add(self.judge.build_key(source.language).ok()?.finish());
        let key = key.add(name).add(source.digest()).add_value(&limits).finish();
        let files = self.judge.cache().get(&key).filter(|_| !self.reuse.fresh);
        let stored = files.as_ref().and_then(|entry| fs::read(entry.path().join(RESULTS)).ok());
        Some(CachedResults {
            history: self,
            key,
            earlier: stored.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default(),
            earlier_files: Mutex::new(files),
            new: Mutex::default(),
            new_files: self.judge.cache().new_folder().ok()?,
        })
    }
}

impl CachedResults<'_> {
    pub fn rejection(&self) -> Option<&Judgement> {
        self.earlier.rejection.as_ref()
    }

    /// The earlier result of the plan's case `index`, with its output if that was kept.
    pub fn recall(&self, index: usize, case: &Case) -> Option<(CaseResult, Option<Content>)> {
        let Kept { key, result, player, public_message } = self.earlier.cases.get(&case.name)?;
        let files = self.earlier_files.lock().unwrap_or_else(PoisonError::into_inner);
        let output = Some(files.as_ref()?.path().join(key)).filter(|path| path.is_file());
        let is_usable = self.history.case_keys[index].as_ref() == Some(key)
            && (output.is_some() || !self.history.reuse.needs_outputs);
        let mut result = CaseResult { reused: true, ..result.clone() };
        result.judgement.lesson.player.clone_from(player);
        result.judgement.public_message.clone_from(public_message);
        is_usable.then(|| (result, output.map(Content::Raw)))
    }

    pub fn save_rejection(&self, judgement: &Judgement) {
        self.new.lock().unwrap_or_else(PoisonError::into_inner).rejection = Some(judgement.clone());
        self.save();
    }

    pub fn note(&self, index: usize, result: &CaseResult, output: &Content) {
        let key = self.history.case_keys[index].as_ref();
        let Some(key) = key.filter(|_| result.judgement.verdict != Verdict::JE) else { return };
        let path = self.new_files.join(key);
        let room = if self.history.reuse.needs_outputs { u64::MAX } else { SMALL_OUTPUT };
        let copy = || io::copy(&mut output.open()?.take(room), &mut File::create(&path)?);
        if !copy().is_ok_and(|size| size < room) && fs::remove_file(&path).is_err() && path.exists()
        {
            return;
        }
        let mut new = self.new.lock().unwrap_or_else(PoisonError::into_inner);
        let player = result.judgement.lesson.player.clone();
        let public_message = result.judgement.public_message.clone();
        new.cases.insert(
            result.name.clone(),
            Kept { key: key.clone(), result: result.clone(), player, public_message },
        );
    }

    /// Keeps the new results, with the earlier ones of other cases. A failure only costs time.
    pub fn save(&self) {
        let mut new = std::mem::take(&mut *self.new.lock().unwrap_or_else(PoisonError::into_inner));
        let earlier = self.earlier_files.lock().unwrap_or_else(PoisonError::into_inner).take();
        if new.rejection.is_none() && new.cases.is_empty() && !self.history.reuse.fresh {
            return;
        }
        for (name, kept @ Kept { key, .. }) in &self.earlier.cases {
            if let Some(files) = earlier.as_ref().filter(|_| !new.cases.contains_key(name)) {
                let _ = fs::hard_link(files.path().join(key), self.new_files.join(key));
                new.cases.insert(name.clone(), kept.clone());
            }
        }
        drop(earlier);
        let text = serde_json::to_vec(&new).expect("results have only string keys");
        if fs::write(self.new_files.join(RESULTS), text).is_ok() {
            let _ = self.history.judge.cache().replace(&self.key, &self.new_files);
        }
    }
}

/// Two builds of gridjudge may share a version number, and still judge differently.
fn own_hash() -> Result<String, Error> {
    let path = match cfg!(target_os = "linux") {
        true => Ok(PathBuf::from("/proc/self/exe")),
        false => std::env::current_exe(),
    };
    let hash = path
        .map_err(|cause| cause.to_string())
        .and_then(|path| Digest::of(&Content::Raw(path)).map_err(|error| error.to_string()));
    hash.map_err(|cause| Error::judge(format!("gridjudge cannot read its own executable: {cause}")))
}
