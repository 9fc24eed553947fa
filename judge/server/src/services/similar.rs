//! Which users' programs for a problem are alike.

use gridjudge_base::{Cache, files};
use gridjudge_class::similar::{Comparison, MAX_ENTRIES, Pair, SourceText, clusters, sources};
use gridjudge_grading::{Judge, Submitted};

use super::{Hosted, Listed, Site};
use crate::model::{CountedProgram, NotFound, Result, SubmissionId, User};

/// So many pairs are listed.
const MOST_PAIRS: usize = 500;

pub struct Similar {
    /// One for each user, which the numbers below stand for.
    pub programs: Vec<CountedProgram>,
    pub pairs: Vec<Pair>,
    pub clusters: Vec<Vec<u32>>,
    /// The pair that was asked for.
    pub shown: Option<(Pair, [Vec<ShownFile>; 2])>,
}

pub struct ShownFile {
    pub name: String,
    /// Each with whether the other program has it too.
    pub pieces: Vec<(String, bool)>,
}

type Files = Vec<(String, Vec<u8>)>;

impl Similar {
    pub fn programs_of(&self, pair: &Pair) -> [&CountedProgram; 2] {
        [pair.first, pair.second].map(|entry| &self.programs[entry as usize])
    }
}

impl Site {
    /// Compares each user's best program, or else their last. The starter files do not count.
    pub async fn similar(
        &self,
        admin: &User,
        listed: &Listed,
        shown: Option<[SubmissionId; 2]>,
    ) -> Result<Similar> {
        let found =
            self.database.counted_programs(&listed.hosted.id, &listed.set.id, MAX_ENTRIES).await?;
        let (judge, hosted) = (self.judge.clone(), listed.hosted.clone());
        self.limits.search(admin.id, move || compare(&judge, &hosted, found, shown)).await?
    }
}

fn compare(
    judge: &Judge,
    hosted: &Hosted,
    found: Vec<(CountedProgram, Files)>,
    shown: Option<[SubmissionId; 2]>,
) -> Result<Similar> {
    let (mut programs, mut entries) = (Vec::new(), Vec::new());
    for (program, files) in found {
        entries.push(texts(judge, &program, files)?);
        programs.push(program);
    }
    let given = hosted.starters.iter().filter_map(|(language, text)| {
        SourceText::new(judge.languages(), "", Some(language), || text.clone().into_bytes())
    });
    let comparison = Comparison::new(&entries, &Vec::from_iter(given));
    let mut pairs = comparison.pairs(false);
    let show = |ids: [SubmissionId; 2]| {
        let is_it = |pair: &&Pair| {
            [pair.first, pair.second].map(|entry| programs[entry as usize].id) == ids
        };
        let gone =
            || NotFound.because("these two are no longer among the pairs; open the list anew");
        let pair = *pairs.iter().find(is_it).ok_or_else(gone)?;
        let owned = comparison.marked(pair).map(|files| {
            let owned = files.into_iter().map(|file| ShownFile {
                name: file.name.to_owned(),
                pieces: file
                    .pieces
                    .into_iter()
                    .map(|(text, is_shared)| (text.to_owned(), is_shared))
                    .collect(),
            });
            owned.collect()
        });
        Result::<_>::Ok((pair, owned))
    };
    let (shown, clusters) = (shown.map(show).transpose()?, clusters(&pairs));
    pairs.truncate(MOST_PAIRS);
    Ok(Similar { programs, pairs, clusters, shown })
}

fn texts<'j>(
    judge: &'j Judge,
    program: &CountedProgram,
    sent: Files,
) -> Result<Vec<SourceText<'j>>> {
    let mut texts = Vec::new();
    for (name, bytes) in sent {
        if !["zip", "gz", "tgz", "tar"].contains(&&*files::extension(&name)) {
            let language =
                program.language.as_deref().filter(|_| files::extension(&name).is_empty());
            texts.extend(SourceText::new(judge.languages(), &name, language, || bytes));
            continue;
        }
        let folder = judge.cache().temporary()?;
        let zip = folder.join(files::name_of(name.as_ref()));
        files::create(&zip, &bytes)?;
        // One that cannot be opened has no source to compare.
        texts.extend(
            sources(judge.languages(), &Cache::open(&folder, 0)?, &Submitted::entry(&zip))
                .unwrap_or_default(),
        );
    }
    Ok(texts)
}
