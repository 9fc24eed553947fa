//! Precompiles `bits/stdc++.h`, which otherwise takes most of the time of grading a class.

use gridjudge_base::{CacheEntry, Error, files};
use gridjudge_problem::Limits;

use super::{Context, Unbuilt, seal};
use crate::Judge;
use crate::language::{Files, Language};

impl Judge {
    /// A folder for the include path, where the compiler finds the header precompiled.
    /// It changes no result, so a build that cannot have it goes without.
    pub(super) fn precompiled_header(
        &self,
        language: &Language,
        files: &Files,
        context: &Context,
    ) -> Option<CacheEntry> {
        let header = &language.definition.precompiled_header;
        let uses_header =
            |bytes: &Vec<u8>| memchr::memmem::find(bytes, header.as_bytes()).is_some();
        if header.is_empty() || !files.contents.values().any(uses_header) {
            return None;
        }
        let key = self
            .build_key(language)
            .ok()?
            .add("precompiled header")
            .add_value(&files.flags)
            .finish();
        self.cache().get(&key).or_else(|| {
            // Other workers do not wait: a plain build is done sooner than this one.
            let mut attempted = self
                .precompiling
                .try_lock()
                .ok()
                .filter(|attempted| context.in_bulk && !**attempted)?;
            *attempted = true;
            self.precompile(language, &files.flags, &key).ok()
        })
    }

    fn precompile(
        &self,
        language: &Language,
        flags: &[String],
        key: &str,
    ) -> Result<CacheEntry, Unbuilt> {
        let header = &language.definition.precompiled_header;
        let folder = self.cache().new_folder()?;
        let output = format!("{header}.gch");
        files::create(&folder.join("all.h"), format!("#include <{header}>\n").as_bytes())?;
        // A second inclusion, or one that the precompiled file does not suit, finds this.
        let forward = format!("#pragma GCC system_header\n#include_next <{header}>\n");
        files::create(&folder.join(header), forward.as_bytes())?;
        let sources = ["-x", "c++-header", "all.h"].map(str::to_owned).to_vec();
        let values = vec![
            ("binary", vec![output]),
            ("sources", sources),
            ("precompiled", Vec::new()),
            ("flags", flags.to_vec()),
        ];
        self.run_compiler(
            language,
            &language.definition.compile,
            values,
            &folder,
            None,
            Limits::BUILD,
        )?;
        seal(&folder).map_err(|cause| Error::own_file(&folder, cause))?;
        Ok(self.cache().insert(key, &folder)?)
    }
}
