//! A finished contest as a Contest Package.

use std::fs::File;

use gridjudge_base::Error;
use gridjudge_contest::Phase;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::objects::{COLLECTIONS, api_information, contest_object};
use crate::model::{Conflict, Result};
use crate::services::Site;
use crate::services::contests::{ContestProblem, Juror};

impl Site {
    /// A zip with all that the jury sees, but the accounts. It holds the problems' secret cases.
    pub async fn contest_package(&self, juror: &Juror) -> Result<File> {
        if juror.phase() < Phase::Ended {
            return Err(Conflict.because("a contest is exported once it has ended"));
        }
        let (objects, mut zip) = (self.objects(juror).await?, self.new_zip()?);
        let mut state = objects.contest_state();
        state["end_of_updates"] = if juror.phase() == Phase::Over && !state["finalized"].is_null() {
            json!(objects.times(juror.at).0)
        } else {
            Value::Null
        };
        let mut files = vec![
            ("api", api_information()),
            ("contest", contest_object(juror)),
            ("state", state.clone()),
            ("scoreboard", objects.scoreboard(None)?),
        ];
        files.extend(
            COLLECTIONS
                .iter()
                .filter(|(kind, _)| *kind != "accounts")
                .map(|(kind, _)| (*kind, json!(objects.collection(kind)))),
        );
        for (name, value) in files {
            zip.add(&format!("{name}.json"), format!("{value:#}\n").as_bytes())?;
        }
        let events = objects
            .in_feed_order()
            .into_iter()
            .filter(|((kind, _), _)| !["accounts", "state"].contains(kind));
        let line =
            |((kind, id), data)| format!("{}\n", json!({ "type": kind, "id": id, "data": data }));
        zip.add(
            "event-feed.ndjson",
            String::from_iter(events.chain([(("state", None), state)]).map(line)).as_bytes(),
        )?;
        for entry in Vec::from_iter(objects.entries()) {
            zip.add(
                &format!("submissions/{}/files.zip", entry.id),
                &self.entry_files(juror, entry.id).await?[..],
            )?;
        }
        for ContestProblem { shown, hosted, .. } in &objects.state.problems {
            for (snapshot, file) in hosted.iter().flat_map(|hosted| {
                hosted.snapshot.manifest.files.iter().map(|file| (&hosted.snapshot, file))
            }) {
                block_in_place(|| {
                    zip.add(
                        &format!("problems/{}/{}", shown.id, file.name),
                        File::open(snapshot.path(file)).map_err(Error::judge)?,
                    )
                })?;
            }
        }
        Ok(zip.finish()?)
    }
}
