//! The source files of an entry.

use gridjudge_base::text::decode;
use gridjudge_base::{Cache, Error, files};
use gridjudge_grading::Submitted;
use gridjudge_grading::language::Languages;

/// An entry with more source than this holds a library or generated code.
const MAX_BYTES: u64 = 4 << 20;
const HEADERS: [&str; 4] = ["h", "hpp", "hh", "hxx"];

pub struct SourceText<'l> {
    pub name: String,
    pub text: String,
    pub comment_marks: &'l [String],
}

impl<'l> SourceText<'l> {
    /// `None` if neither the name nor `language` says that it is source.
    pub fn new(
        languages: &'l Languages,
        name: &str,
        language: Option<&str>,
        bytes: impl FnOnce() -> Vec<u8>,
    ) -> Option<Self> {
        let is_header = HEADERS.contains(&&*files::extension(name));
        let stated = || languages.named(if is_header { "cpp" } else { language? }).ok();
        let comment_marks = languages.of_file(name).or_else(stated)?.comment_marks();
        Some(Self { name: name.to_owned(), text: decode(&bytes()), comment_marks })
    }
}

/// Those in a file, a folder or a zip.
pub fn sources<'l>(
    languages: &'l Languages,
    cache: &Cache,
    submitted: &Submitted,
) -> Result<Vec<SourceText<'l>>, Error> {
    let (mut texts, mut size, mut failure) = (Vec::new(), 0, None);
    for (file, _) in submitted.unpacked(cache)? {
        let read = || {
            size += file.path.metadata().map_or(0, |file| file.len());
            let bytes = match size > MAX_BYTES {
                true => {
                    Err(format!("its source is larger than the limit of {} MiB", MAX_BYTES >> 20))
                }
                false => {
                    std::fs::read(&file.path).map_err(|cause| format!("{}: {cause}", file.name))
                }
            };
            bytes.map_err(|cause| failure = Some(cause)).unwrap_or_default()
        };
        texts.extend(SourceText::new(languages, &file.name, None, read));
    }
    failure.map_or(Ok(texts), |cause| Err(Error::input(cause)))
}
