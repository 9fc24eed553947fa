//! `--picture`, for `replay` and `solve` alike.

use std::path::PathBuf;

use gridjudge_base::text::counted;
use gridjudge_base::{Error, files};
use gridjudge_puzzles::picture::{Film, Gallery, Remark, Span};
use gridjudge_puzzles::rules::Replay;

use crate::terminal;

/// A longer solution is sampled: an animation must end in time, while a player has a slider.
pub const MAX_ANIMATED_MOVES: u64 = 400;
const MAX_PLAYER_MOVES: u64 = 3000;
const MAX_PLAYERS: usize = 1000;

#[derive(clap::Args)]
pub struct PictureFlags {
    /// Draw the solution: an animated .svg or .gif, or an .html player
    #[arg(long, value_name = "OUT", value_parser = target)]
    picture: Option<Target>,
    /// Draw only the position after this many moves (0: the start), or the last one
    #[arg(long, value_name = "N", requires = "picture")]
    at: Option<u64>,
}

#[derive(Clone)]
struct Target {
    path: PathBuf,
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Svg,
    Gif,
    Html,
}

/// Checked before the work starts, since a search may take long.
fn target(text: &str) -> Result<Target, String> {
    let path = PathBuf::from(text);
    let format = match &*files::extension(&path) {
        "svg" => Format::Svg,
        "gif" => Format::Gif,
        "html" | "htm" => Format::Html,
        _ => return Err("expected a file name that ends in .svg, .gif or .html".to_owned()),
    };
    match files::folder_of(&path) {
        folder if folder.is_dir() => Ok(Target { path, format }),
        folder => Err(format!("there is no folder {}", folder.display())),
    }
}

/// Collects what the picture will show: every solution in HTML, and otherwise the first that
/// failed, or else the first.
pub struct Pictures<'a> {
    flags: &'a PictureFlags,
    films: Vec<(String, Film)>,
    has_failure: bool,
    offered: usize,
}

impl<'a> Pictures<'a> {
    pub fn new(flags: &'a PictureFlags) -> Self {
        if flags.picture.is_some() {
            terminal::outlive_reader();
        }
        Self { flags, films: Vec::new(), has_failure: false, offered: 0 }
    }

    pub fn is_wanted(&self) -> bool {
        self.flags.picture.is_some()
    }

    pub fn add(&mut self, title: &str, replay: &dyn Replay, remarks: &[Remark], failed: bool) {
        let Some(Target { format, .. }) = self.flags.picture else { return };
        let (room, max_moves) = match format {
            Format::Html => (MAX_PLAYERS, MAX_PLAYER_MOVES),
            Format::Svg | Format::Gif => (1, MAX_ANIMATED_MOVES),
        };
        if room == 1 && failed && !self.has_failure {
            self.films.clear();
        }
        self.has_failure |= failed;
        self.offered += 1;
        if self.films.len() < room {
            let span = self.flags.at.map_or(Span::Whole { max_moves }, Span::After);
            self.films.push((title.to_owned(), replay.film(title, remarks, span)));
        }
    }

    pub fn save(self) -> Result<(), Error> {
        let (Some(Target { path, format }), Some((title, first))) =
            (&self.flags.picture, self.films.first())
        else {
            return Ok(());
        };
        let bytes = match format {
            Format::Svg => first.svg().into_bytes(),
            Format::Gif => first.gif(),
            Format::Html => {
                let players: Vec<_> = self.films.iter().map(|(_, film)| film.player()).collect();
                Gallery::page(&files::name_of(path), &players).into_bytes()
            }
        };
        let name = path.display();
        files::replace(path, &bytes)
            .map_err(|cause| Error::input(format!("{name}: cannot be written: {cause}")))?;
        let mut note = match self.films.len() {
            1 => format!("{name} shows {title}"),
            count => format!("{name} shows {}", counted(count, "solution")),
        };
        if self.films.len() == 1 && first.stride() > 1 {
            note += &format!(", one position in {}", first.stride());
        }
        if self.offered > self.films.len() {
            note += "; choose another with --level N";
        }
        terminal::note(&note);
        Ok(())
    }
}
