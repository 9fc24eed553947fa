//! The tokens that `submit` keeps, in a file that only this user can read.

use std::io::{self, Write};
use std::path::PathBuf;

use gridjudge_base::files;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Logins {
    version: u32,
    /// The latest first.
    sites: Vec<Login>,
}

#[derive(Serialize, Deserialize)]
struct Login {
    server: String,
    user: String,
    token: String,
}

fn path() -> Option<PathBuf> {
    dirs::config_dir().map(|base| base.join("gridjudge/logins.json"))
}

impl Logins {
    /// Signing in again mends a file that cannot be read.
    pub fn read() -> Self {
        let bytes = path().and_then(|path| std::fs::read(path).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn last_server(&self) -> Option<&str> {
        self.sites.first().map(|login| &*login.server)
    }

    fn at(&self, server: &str) -> Option<&Login> {
        self.sites.iter().find(|login| login.server == server)
    }

    pub fn user(&self, server: &str) -> Option<String> {
        self.at(server).map(|login| login.user.clone())
    }

    /// Unless another user is asked for.
    pub fn token(&self, server: &str, user: Option<&str>) -> Option<String> {
        let login = self.at(server).filter(|login| user.is_none_or(|user| user == login.user));
        login.map(|login| login.token.clone())
    }

    pub fn remember(&mut self, server: &str, user: &str, token: &str) -> io::Result<()> {
        self.sites.retain(|login| login.server != server);
        self.sites.insert(
            0,
            Login { server: server.to_owned(), user: user.to_owned(), token: token.to_owned() },
        );
        self.write()
    }

    pub fn forget(&mut self, token: &str) -> io::Result<()> {
        let known = self.sites.len();
        self.sites.retain(|login| login.token != token);
        if self.sites.len() < known { self.write() } else { Ok(()) }
    }

    fn write(&mut self) -> io::Result<()> {
        let path = path().ok_or_else(|| io::Error::other("there is no folder for settings"))?;
        if self.version > VERSION {
            return Err(io::Error::other(format!("{} is from a newer gridjudge", path.display())));
        }
        self.version = VERSION;
        std::fs::create_dir_all(files::folder_of(&path))?;
        // A temporary file is private from its start.
        let mut draft = tempfile::NamedTempFile::new_in(files::folder_of(&path))?;
        draft.write_all(&serde_json::to_vec_pretty(self)?)?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    }
}
