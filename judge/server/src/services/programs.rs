//! Takes programs and handed-in answers in.

use gridjudge_grading::language::Language;
use gridjudge_grading::{SentFile, SentWork, Work};

use super::limits::MAX_WAITING;
use super::{Listed, Site, plain_text};
use crate::model::{
    Kind, NewProgram, NewSubmission, Result, SubmissionId, TooLarge, User, internal, invalid,
    too_often,
};
use crate::store::in_time;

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
        program: NewProgram<'_>,
        input: Option<&str>,
    ) -> Result<SubmissionId> {
        let listed = match input {
            None => self.open_problem(problem, user)?,
            Some(_) => self.problem(problem, Some(user))?,
        };
        let work = sent_work(program)?;
        let team = match input {
            None => self.entering_team(user, &listed).await?,
            Some(_) => {
                user.team_in(&listed.set.id).filter(|_| listed.is_contested()).map(str::to_owned)
            }
        };
        self.take_program(user, &listed, work, input, team.as_deref()).await
    }

    /// `team` is the one for which it is sent in the problem's contest.
    pub(super) async fn take_program(
        &self,
        user: &User,
        listed: &Listed,
        mut work: SentWork,
        input: Option<&str>,
        team: Option<&str>,
    ) -> Result<SubmissionId> {
        let input = input.map(|input| plain_text(input, "input")).transpose()?;
        if let Some(stated) = &mut work.language {
            *stated = self.language(stated)?.id().to_owned();
        }
        self.limits.admit_program(user)?;
        let language = self.language_of(user, listed, &work).await?;
        if language.is_none() && input.is_some() {
            return Err(invalid("these files are answers, and only a program can be run"));
        }
        self.limits.admit_bytes(user, work.size() + input.as_ref().map_or(0, String::len))?;
        let kind = if input.is_some() { Kind::Runs } else { Kind::Programs };
        let new = NewSubmission {
            language: Some(language.as_deref().unwrap_or_default()),
            work: Some(&work),
            input: input.as_deref(),
            team: team.map(|team| (&listed.set.id, team)),
            ..listed.submission(user, kind, "")
        };
        let id = in_time(async {
            let _turn = self.limits.intake.acquire().await;
            self.database.enqueue(&new, MAX_WAITING).await
        });
        let id = id.await?.ok_or_else(|| {
            too_often(format!("{MAX_WAITING} of your programs are waiting already"), 10)
        })?;
        self.signals.work.notify_one();
        self.signals.note_change(id);
        Ok(id)
    }

    /// The id of the language that a worker needs, or `None` for answers. What `grade` would refuse
    /// to read is refused here, and costs no try.
    async fn language_of(
        &self,
        user: &User,
        listed: &Listed,
        work: &SentWork,
    ) -> Result<Option<String>> {
        // Most submissions are one source file in a stated language, and need no search.
        let is_source = |file: &SentFile| {
            file.name == SentFile::UNNAMED || self.judge.languages().of_file(&file.name).is_some()
        };
        if work.language.is_some() && work.lone_file().is_some_and(is_source) {
            return Ok(work.language.clone());
        }
        let (judge, hosted, work) = (self.judge.clone(), listed.hosted.clone(), work.clone());
        let find = move || {
            work.open(&judge, hosted.problem(), |work| match work {
                Work::Program(source) => Some(source.language.id().to_owned()),
                _ => None,
            })
        };
        let found = self.limits.search(user.id, find).await??;
        found.map(|id| self.language(&id).map(|_| id.clone())).transpose()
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

pub(super) fn sent_work(program: NewProgram<'_>) -> Result<SentWork> {
    let work = match program {
        NewProgram::Files(work) if work.files.is_empty() => {
            return Err(invalid("there is no file"));
        }
        NewProgram::Files(work) => work,
        NewProgram::Text { language, source, file_name } => {
            let source = plain_text(source, "program")?;
            if source.trim().is_empty() {
                return Err(invalid("the program is empty"));
            }
            // Some browsers send the folders too.
            let name = file_name
                .and_then(|name| name.rsplit(['/', '\\']).next())
                .filter(|name| !name.is_empty());
            if language.is_none() && name.is_none() {
                return Err(invalid("state the program's language"));
            }
            let file = SentFile {
                name: name.unwrap_or(SentFile::UNNAMED).to_owned(),
                bytes: source.into_bytes(),
            };
            SentWork { language: language.map(str::to_owned), folder: None, files: vec![file] }
        }
    };
    work.require_plain_names()?;
    work.require_within_limits().map_err(|error| TooLarge.because(error))?;
    Ok(work)
}
