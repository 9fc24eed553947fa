//! A contest's problems, for teams to take away.

use std::fs::File;

use gridjudge_base::{Error, files};
use gridjudge_contest::identifier;
use gridjudge_contest::zips::Zip;
use tokio::task::block_in_place;

use super::seat::Seat;
use super::state::{ContestProblem, ContestState};
use crate::model::{NotFound, Result, internal};
use crate::services::Site;

impl ContestState {
    pub fn problems_for(&self, seat: &Seat) -> Result<&[ContestProblem]> {
        seat.sees_problems()
            .then_some(&self.problems[..])
            .ok_or_else(|| NotFound.because("the problems appear when the contest starts"))
    }
}

impl Site {
    /// A folder for each problem, with its samples and attachments.
    pub async fn samples_zip(&self, seat: &Seat) -> Result<File> {
        let (state, mut zip) = (self.contest_state(seat).await?, self.new_zip()?);
        for ContestProblem { shown, hosted, .. } in state.problems_for(seat)? {
            let Some(hosted) = hosted else { continue };
            let samples = &hosted.problem().material.samples;
            let is_sample = |name: &str| {
                samples.iter().any(|sample| {
                    name.rsplit_once('.').is_some_and(|(stem, _)| stem == sample.name)
                })
            };
            for (name, path) in hosted
                .files
                .iter()
                .filter(|(name, _)| name.starts_with("attachments/") || is_sample(name))
            {
                let name = format!(
                    "{}/{}",
                    identifier(&shown.label),
                    name.strip_prefix("sample/").unwrap_or(name)
                );
                block_in_place(|| {
                    zip.add(
                        &name,
                        File::open(path).map_err(|cause| {
                            Error::judge(format!("{}: {cause}", files::name_of(path)))
                        })?,
                    )
                })?;
            }
        }
        Ok(zip.finish()?)
    }

    /// In a file that has no name.
    pub(super) fn new_zip(&self) -> Result<Zip<File>> {
        tempfile::tempfile().map(Zip::new).map_err(internal)
    }
}
