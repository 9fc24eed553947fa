//! What every reader offers.

use std::path::Path;

use gridjudge_base::Error;

use super::settings::Settings;
use crate::Problem;

pub(super) trait Format: Sync {
    /// Names of which any one makes a folder a problem in this format.
    fn markers(&self) -> &'static [&'static str];

    /// Whether a folder is in this format, or will be once its listed inputs are made.
    fn recognises(&self, root: &Path, _settings: &Settings) -> bool {
        self.markers().iter().any(|marker| root.join(marker).exists())
    }

    /// Starts from [`Problem::new`], and sets all that the folder states. It takes the checker from
    /// [`Settings::checker`]; the other settings are laid over the result afterwards.
    fn read(&self, root: &Path, settings: &Settings) -> Result<Problem, Error>;
}
