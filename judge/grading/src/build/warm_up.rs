//! Builds what all programs of a language share, such as Go's library, once for each toolchain.

use std::sync::PoisonError;

use gridjudge_base::{CacheEntry, Error};
use gridjudge_problem::Limits;

use super::{Unbuilt, seal};
use crate::Judge;
use crate::language::Language;

const LIMITS: Limits = Limits { time_seconds: 600.0, ..Limits::BUILD };

impl Judge {
    /// The folder that the language's `warm_up` has filled. A build may read it, and never write it.
    pub(super) fn warmed(&self, language: &Language) -> Result<Option<CacheEntry>, Error> {
        let command = &language.definition.warm_up;
        if command.is_empty() {
            return Ok(None);
        }
        let key = self.build_key(language)?.add("warm-up").finish();
        let _turn = language.warming.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = self.cache().get(&key) {
            return Ok(Some(folder));
        }
        let folder = self.cache().temporary()?;
        match self.run_compiler(language, command, Vec::new(), &folder, None, LIMITS) {
            Ok(()) => seal(&folder).map_err(|cause| Error::own_file(&folder, cause))?,
            Err(Unbuilt::Failed(error)) => return Err(error),
            Err(Unbuilt::Rejected(judgement)) => {
                let (name, detail) = (language.name(), judgement.detail);
                return Err(Error::judge(format!(
                    "{name} does not work here: its library cannot be built\n{detail}"
                )));
            }
        }
        self.cache().insert(&key, &folder).map(Some)
    }
}
