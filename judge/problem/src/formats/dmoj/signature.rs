//! Signature graders: a main program and a header that are built with a submission in C or C++.

use gridjudge_base::{Error, files};

use super::data::Data;
use super::node::Node;
use crate::Submissions;

const KEY: &str = "signature_grader";

pub(super) fn add(
    top: &Node<'_>,
    data: &mut Data<'_>,
    submissions: &mut Submissions,
) -> Result<(), Error> {
    let Some(node) = top.inner(KEY)? else { return Ok(()) };
    let (Some(entry), Some(header)) =
        (data.file_at(&node, "entry")?, data.file_at(&node, "header")?)
    else {
        return Err(top.error_at(KEY, format!("`{KEY}` needs `entry` and `header`")));
    };
    let (name, has_own_main) = (files::name_of(&header), node.flag("allow_main")?.unwrap_or(false));
    // The entry is built in the submission's language, which only one in C survives.
    let languages: &[&str] = if files::extension(&entry) == "c" { &["c", "cpp"] } else { &["cpp"] };
    for &id in languages {
        let mut flags = vec!["-DSIGNATURE_GRADER".to_owned()];
        data.derived.copy(&format!("include/{id}/{name}"), &header)?;
        if has_own_main {
            data.derived.copy(&format!("include/{id}/library.{id}"), &entry)?;
            flags.extend(["-include".to_owned(), format!("./{name}")]);
        } else {
            data.derived.copy(&format!("include/{id}/grader.{id}"), &entry)?;
            // A submission has the header before its first line, without asking for it.
            let wrapper = format!("#include \"{name}\"\n#include \"submission.{id}\"\n");
            data.derived.write(&format!("include/{id}/with_header.{id}"), wrapper.as_bytes())?;
        }
        submissions.compiler_flags.insert(id.to_owned(), flags);
        submissions.languages.push(id.to_owned());
    }
    submissions.include = Some(data.derived.path("include")?);
    Ok(())
}
