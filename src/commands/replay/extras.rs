//! What `replay` can add to its counts: an explanation, a picture and an animation.

use gridjudge_puzzles::picture::{Film, Mark, Scene};
use gridjudge_reference::Defect;
use gridjudge_reference::explain::Explanation;
use gridjudge_reference::hint::Effort;

use super::album::{Album, MAX_ANIMATED_MOVES, PictureFlags};
use super::{Finding, animate};
use crate::failure::{Failure, Status};
use crate::terminal;

/// A few seconds at most.
const EFFORT: Effort = Effort::positions(4_000_000);

#[derive(clap::Args)]
pub struct Extras {
    /// Search for the first wasted move, a best move in its place, and what else went wrong
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    picture: PictureFlags,
    /// Play the solution in the terminal
    #[arg(long, conflicts_with = "json")]
    animate: bool,
}

impl Extras {
    /// Whether the moves must be kept.
    pub(super) fn need_moves(&self) -> bool {
        self.explain || self.animate || Album::new(&self.picture).is_wanted()
    }
}

/// Shows findings as they come, with the extras that were asked for.
pub(super) struct Presenter<'a> {
    extras: &'a Extras,
    json: bool,
    album: Album<'a>,
    status: Status,
}

impl<'a> Presenter<'a> {
    pub fn new(extras: &'a Extras, json: bool) -> Self {
        Self { extras, json, album: Album::new(&extras.picture), status: Status::Yes }
    }

    pub fn show(&mut self, finding: &Finding, explanation: Option<&Explanation>) {
        self.status = self.status.max(Status::yes_if(finding.flaw.is_none()));
        if self.json { finding.print_json(explanation) } else { finding.print(explanation) }
    }

    pub fn show_with_moves(
        &mut self,
        finding: &Finding,
        scene: impl Scene,
        explain: impl FnOnce(Effort) -> Result<Explanation, Defect>,
    ) -> Result<(), Failure> {
        let explanation = self.extras.explain.then(|| explain(EFFORT)).transpose()?;
        let remarks = explanation.as_ref().map_or(&[][..], |explanation| &explanation.remarks);
        if self.extras.animate {
            animate::play(&Film::shoot(
                &finding.heading,
                scene.clone(),
                remarks,
                MAX_ANIMATED_MOVES,
            ));
        }
        self.show(finding, explanation.as_ref());
        let stuck = remarks.iter().find(|remark| matches!(remark.marks[..], [Mark::Stuck(_), ..]));
        if let Some(remark) = stuck.filter(|_| !self.json) {
            let still = Film::still(&finding.heading, scene.clone().after(remark.after), remarks);
            terminal::print(format_args!(
                "  After step {}, with ! on what is stuck:",
                remark.after
            ));
            for (_, symbols) in still.in_symbols() {
                terminal::print(animate::board(&remark.marks, &symbols, 4));
            }
        }
        self.album.add(&finding.heading, scene, remarks, finding.flaw.is_some());
        Ok(())
    }

    pub fn finish(self) -> Result<Status, Failure> {
        self.album.save().map(|()| self.status)
    }
}
