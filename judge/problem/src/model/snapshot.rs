//! How a problem's cases are read, and a copy of them at one moment, so that an edit during a run
//! changes nothing.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridjudge_base::text::CaseReader;
use gridjudge_base::{Cache, Content, Error, Spool, files};

use super::problem::{Problem, Snapshot};
use super::programs;

/// Small files are kept in memory up to this total, since making a file costs a tenth of a run.
const IN_MEMORY: usize = 64 << 20;

impl Problem {
    /// Copies the cases with these names, as [`Problem::select`] reads them. From then on the problem
    /// reads only the copies. Its own programs are read once anyway, when they are built.
    pub fn with_snapshot(mut self, names: &[String], cache: &Cache) -> Result<Self, Error> {
        let (folder, mut files, mut room) = (cache.temporary()?, HashMap::new(), IN_MEMORY);
        let mut copies = HashMap::new();
        for (number, case) in self.select(names)?.into_iter().enumerate() {
            for path in [&case.input, &case.answer] {
                let copy =
                    path.is_file().then(|| self.copy_file(path, &folder, &mut room)).transpose()?;
                files.insert(path.clone(), copy.map(Arc::new));
            }
            if let Some(own) = &case.files {
                copies.insert(own.clone(), self.copy_folder(own, folder.join(number.to_string()))?);
            }
        }
        for own in self.cases.iter_mut().filter_map(|case| case.files.as_mut()) {
            copies.get(own).into_iter().for_each(|copy| own.clone_from(copy));
        }
        let include = self
            .submissions
            .include
            .as_ref()
            .map(|own| self.copy_folder(own, folder.join("include")));
        self.submissions.include = include.transpose()?;
        self.files.snapshot = Some(Snapshot { files, folder });
        Ok(self)
    }

    /// The same, where its folder is a passing copy of what the user calls `original`.
    pub fn copied_from(mut self, original: &Path) -> Self {
        self.files.original = Some(original.to_owned());
        self
    }

    /// Gives the case at this index an input, and perhaps an answer, that the folder does not hold.
    pub fn supply(
        &mut self,
        index: usize,
        input: &Content,
        answer: Option<&Content>,
    ) -> Result<(), Error> {
        let case = &mut self.cases[index];
        let parts = [(Some(input), &mut case.input), (answer, &mut case.answer)];
        for (content, path) in parts.into_iter().filter(|(_, path)| !path.is_file()) {
            let Some(content) = content else { continue };
            let name = format!("generated/{index}/{}", files::name_of(path));
            let copy = self.files.derived.write(&name, b"")?;
            let write = || io::copy(&mut content.open()?, &mut fs::File::create(&copy)?);
            write().map_err(|cause| uncopied(path, &cause))?;
            *path = copy;
        }
        Ok(())
    }

    pub fn is_raw(&self) -> bool {
        self.files.raw
    }

    /// A stream's bytes as [`Problem::file`] would read them from a file. Any spilling is to `folder`.
    pub fn as_file(&self, stream: &mut dyn Read, folder: &Path) -> io::Result<Content> {
        let mut spool = Spool::new(folder);
        if self.files.raw {
            io::copy(stream, &mut spool)
        } else {
            io::copy(&mut CaseReader::new(stream), &mut spool)
        }?;
        Ok(spool.finish())
    }

    /// An input, answer or handed-in file, read as this problem says.
    pub fn file(&self, path: &Path) -> Content {
        match self.copied(path) {
            Some(Some(copy)) => Content::Copied(path.to_owned(), Arc::clone(copy)),
            _ if self.files.raw => Content::Raw(path.to_owned()),
            _ => Content::Saved(path.to_owned()),
        }
    }

    /// A file itself, or those in a folder. Links must stay inside the problem.
    pub fn files_of(&self, path: &Path) -> Result<Vec<files::Found>, Error> {
        programs::files_of(self.fence_of(path), path)
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.copied(path).map_or_else(|| path.is_file(), Option::is_some)
    }

    /// The folder that the links under `path` must not leave.
    pub(super) fn fence_of(&self, path: &Path) -> &Path {
        let copies = self.files.snapshot.as_ref().map(|snapshot| &*snapshot.folder);
        let mut own = copies.into_iter().chain(self.files.derived.folder());
        own.find(|folder| path.starts_with(folder)).unwrap_or(&self.root)
    }

    fn copied(&self, path: &Path) -> Option<&Option<Arc<Content>>> {
        self.files.snapshot.as_ref()?.files.get(path)
    }

    fn copy_file(&self, path: &Path, folder: &Path, room: &mut usize) -> Result<Content, Error> {
        let (original, mut spool) = (self.file(path), Spool::with_room(folder, *room));
        let mut reader = original.open().map_err(|cause| original.error(cause))?;
        io::copy(&mut reader, &mut spool).map_err(|cause| uncopied(path, &cause))?;
        let copy = spool.finish();
        if let Content::Bytes(bytes) = &copy {
            *room -= bytes.len();
        }
        Ok(copy)
    }

    fn copy_folder(&self, own: &Path, copy: PathBuf) -> Result<PathBuf, Error> {
        fs::create_dir(&copy).map_err(|cause| uncopied(own, &cause))?;
        for file in self.files_of(own)? {
            let path = copy.join(&file.name);
            let copied = fs::create_dir_all(files::folder_of(&path))
                .and_then(|()| fs::copy(&file.path, &path));
            copied.map_err(|cause| uncopied(&file.path, &cause))?;
        }
        Ok(copy)
    }
}

fn uncopied(path: &Path, cause: &io::Error) -> Error {
    Error::own_file(path, format!("cannot be copied into the cache: {cause}"))
}
