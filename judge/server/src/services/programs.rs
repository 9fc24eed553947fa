//! Takes programs in.

use gridjudge_grading::language::Language;

use super::limits::MAX_WAITING;
use super::{Listed, Site, plain_text};
use crate::model::{
    Kind, NewProgram, NewSubmission, Result, SubmissionId, User, internal, invalid, too_often,
};
use crate::store::in_time;

/// In bytes, well within what file systems take.
const MAX_FILE_NAME: usize = 200;

impl Site {
    /// Those that this server or a worker has now. With nobody there to judge, all may wait.
    pub fn languages(&self) -> Vec<&Language> {
        let workers = self.remote.as_ref().map(|remote| remote.workers()).unwrap_or_default();
        let judges = Vec::from_iter(
            workers.iter().chain([self.local.presence()]).filter(|judge| judge.slots > 0),
        );
        let is_there = |language: &&Language| {
            judges.is_empty()
                || judges.iter().any(|judge| judge.languages.iter().any(|id| id == language.id()))
        };
        self.judge.languages().all().iter().filter(is_there).collect()
    }

    /// Those of [`Site::languages`] that a problem takes.
    pub fn languages_for(&self, listed: &Listed) -> Result<Vec<&Language>> {
        let allowed = self.judge.languages().allowed_in(listed.hosted.problem());
        let allowed = allowed.map_err(internal)?;
        Ok(self.languages().into_iter().filter(|language| allowed.contains(language)).collect())
    }

    /// Gives the id once the program is on disk. With an `input` it only runs on that.
    pub async fn submit(
        &self,
        user: &User,
        problem: &str,
        NewProgram { language, source, file_name }: NewProgram<'_>,
        input: Option<&str>,
    ) -> Result<SubmissionId> {
        let listed = match input {
            None => self.open_problem(problem, user)?,
            Some(_) => self.problem(problem, Some(user))?,
        };
        let language = self.language(language)?.id();
        let source = plain_text(source, "program")?;
        let input = input.map(|input| plain_text(input, "input")).transpose()?;
        if source.trim().is_empty() {
            return Err(invalid("the program is empty"));
        }
        let file_name = file_name.map(plain_name).transpose()?.filter(|name| !name.is_empty());
        self.limits.admit_program(user)?;
        self.limits.admit_bytes(user, source.len() + input.as_ref().map_or(0, String::len))?;
        let kind = if input.is_some() { Kind::Runs } else { Kind::Programs };
        let new = listed.submission(user, kind, &source);
        let new =
            NewSubmission { language: Some(language), file_name, input: input.as_deref(), ..new };
        let id = in_time(async {
            let _turn = self.limits.intake.acquire().await;
            self.database.enqueue(&new, MAX_WAITING).await
        });
        let id = id.await?;
        self.signals.work.notify_one();
        id.ok_or_else(|| {
            too_often(format!("{MAX_WAITING} of your programs are waiting already"), 10)
        })
    }

    /// That of the user's latest program.
    pub async fn last_language(&self, user: &User) -> Result<Option<String>> {
        self.database.last_language(user.id).await
    }

    /// A language that no worker has now is taken too, as one may come.
    fn language(&self, name: &str) -> Result<&Language> {
        let language = self.judge.languages().named(name.trim())?;
        let offered = Vec::from_iter(self.languages().into_iter().map(Language::id));
        if self.remote.is_none() && !offered.contains(&language.id()) {
            let (name, offered) = (language.name(), offered.join(", "));
            return Err(invalid(format!(
                "{name} is not installed on this site, which has: {offered}"
            )));
        }
        Ok(language)
    }
}

/// Without the folders that some browsers send.
fn plain_name(name: &str) -> Result<&str> {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    if name.len() > MAX_FILE_NAME || name.contains(char::is_control) {
        return Err(invalid(format!(
            "a file's name may have up to {MAX_FILE_NAME} bytes, and no control characters"
        )));
    }
    Ok(name)
}
