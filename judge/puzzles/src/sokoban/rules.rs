//! Sokoban as one of the puzzles.

use gridjudge_base::Error;
use gridjudge_base::text::{ParseError, Scanner};
use serde_json::Value;

use super::{
    CODY, Claim, Collection, LURD, Level, Metric, Notation, Recording, Solution, matching,
    notation_of, replay, view,
};
use crate::flags::{Flag, Takes, Usage};
use crate::picture::{Film, Remark, Span};
use crate::rules::{Finding, Replay, Replays, Rules, Solutions};
use crate::variant::{Entry, Flaw, Variant};

/// A few bytes of run-length counts can stand for far more.
const MAX_STORED_MOVES: u64 = 100_000;

pub struct Sokoban;

impl Rules for Sokoban {
    const NAME: &str = "sokoban";
    const NOUN: &str = "level";
    const METRICS: &[&str] = Metric::NAMES;
    const COUNTS: &[&str] = &["moves", "pushes"];
    const VARIANTS: &[&dyn Variant] = &[&LURD, &CODY];
    const SEPARATOR: Option<&str> = Some("\n");
    const REPLAY: Usage = Usage {
        about: "Replay LURD or a Cody vector, and count moves and pushes",
        examples: &[
            "gridjudge replay sokoban levels.xsb solution.txt --level 3 --claim 41/13",
            "gridjudge replay sokoban collection.sok       the solutions stored in the file",
            "gridjudge replay sokoban level.xsb solution.txt --explain --picture why.html",
            "echo '[5]' | gridjudge replay sokoban map.txt -",
        ],
        files: &[
            "The levels: XSB, .sok, SLC or digit maps [default: standard input]",
            "LURD or a vector, one for each level; or a .sok with boards and solutions [default: those stored in FILE, or else standard input]",
        ],
        flags: &[Flag {
            name: "claim",
            takes: Takes::Text("MOVES/PUSHES"),
            help: "Check these counts too",
        }],
    };

    type Collection = Collection;
    type Board = Level;
    type Replay<'a> = Recording<'a>;

    fn parse(text: &str) -> Result<Collection, ParseError> {
        Collection::parse(text)
    }

    fn boards(collection: &Collection) -> Vec<Result<&Level, ParseError>> {
        collection.levels.iter().map(|stored| stored.level.as_ref().map_err(Clone::clone)).collect()
    }

    fn title(collection: &Collection, index: usize) -> Option<&str> {
        collection.levels[index].title.as_deref()
    }

    fn write(levels: &[Level], variant: &dyn Variant) -> String {
        let write = if notation_of(variant) == Notation::Cody {
            Level::to_digit_map
        } else {
            Level::to_string
        };
        Vec::from_iter(levels.iter().map(write)).join("\n")
    }

    fn replay<'a>(
        collection: &'a Collection,
        index: usize,
        moves: &mut Scanner<'_>,
    ) -> Result<Recording<'a>, ParseError> {
        let level = collection.levels[index].level.as_ref().map_err(Clone::clone)?;
        Ok(Recording::without_steps(level, replay(level, moves)?))
    }

    fn replay_all<'a>(
        collection: &'a Collection,
        chosen: &[(usize, &'a Level)],
        solutions: &Solutions<'_>,
    ) -> Result<Replays<Recording<'a>>, Error> {
        let claim = solutions.flags.text("claim").map(str::parse::<Claim>).transpose();
        let claim = claim.map_err(|cause| Error::input(cause).about("--claim"))?;
        let mut replays = matching::replay_all(collection, chosen, solutions)?;
        for Recording { replay, .. } in replays.iter_mut().flat_map(|(_, played)| played) {
            // The solution's own claim and the flag's must both be true.
            replay.claim =
                [claim, replay.claim].into_iter().flatten().find(|claim| *claim != replay.counts());
        }
        Ok(replays)
    }

    fn stored_answer(
        collection: &Collection,
        index: usize,
        variant: &dyn Variant,
    ) -> Option<String> {
        let stored = &collection.levels[index];
        let level = stored.level.as_ref().ok()?;
        let recordings = stored.solutions.iter().filter_map(|solution| solution.record(level).ok());
        let best = recordings
            .filter(|recording| recording.replay.game.moves() <= MAX_STORED_MOVES)
            .filter_map(|recording| recording.solution().ok())
            .min_by_key(|solution: &Solution| solution.cost(Metric::MovesAndPushes));
        Some(best?.answer(notation_of(variant)))
    }

    fn solutions_in(
        text: &str,
        inputs: &mut dyn Iterator<Item = String>,
    ) -> Option<Vec<Vec<String>>> {
        let collection = Collection::with_solutions(text)?;
        let of_input = |input: String| {
            let posed = Collection::parse(&input).ok()?;
            let level = posed.only_level().ok()?;
            Some(collection.solutions_for(level).filter_map(|game| game.as_answer(level)).collect())
        };
        Some(inputs.map(|input| of_input(input).unwrap_or_default()).collect())
    }

    fn view(level: &Level) -> Value {
        view::for_game(level)
    }

    fn thumbnail(level: &Level) -> String {
        view::thumbnail(level)
    }
}

impl Replay for Recording<'_> {
    fn finding(&self) -> Finding {
        let replay = &self.replay;
        let (counts, score) = (replay.counts(), replay.game.cost(Metric::MovesAndPushes));
        let miscased = replay.miscased_step.map(|step| {
            format!(
                "capitals do not mark exactly the pushes, first at step {step}; the replay decides"
            )
        });
        let reversed =
            self.is_reversed.then(|| match replay.illegal.is_none() && replay.game.is_solved() {
                true => "written in reverse mode, and counted as it plays forwards".to_owned(),
                false => {
                    "written in reverse mode: the goals shown are where the boxes start".to_owned()
                }
            });
        Finding {
            illegal_step: replay.illegal.as_ref().map(|illegal| illegal.step),
            reached_goal: replay.game.is_solved(),
            flaw: replay.flaw(),
            counts: vec![("moves", counts.moves), ("pushes", counts.pushes), ("score", score)],
            summary: format!("{counts}; moves + pushes = {score}"),
            note: reversed.or(miscased),
        }
    }

    fn entry(&self, metric: usize) -> Result<Entry, Flaw> {
        self.replay.to_entry(Metric::ALL[metric])
    }

    fn film(&self, title: &str, remarks: &[Remark], span: Span) -> Film {
        Film::of(title, self.playback(), remarks, span)
    }
}
