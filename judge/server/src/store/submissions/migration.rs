//! The part of migration 5 that the two databases have no common SQL for.

use gridjudge_base::files::extension;
use gridjudge_grading::SentFile;
use serde::Deserialize;

use super::files;
use crate::model::{Result, SubmissionId};
use crate::store::{Transaction, sql};

const PROGRAMS: &str = "kind IN ('programs', 'runs')";
/// A byte that is not UTF-8 was stored as this private-use character plus its value.
const STAND_INS: u32 = 0xf_0000;

#[derive(Deserialize)]
struct Program {
    id: SubmissionId,
    source: String,
    file_name: Option<String>,
}

pub(in crate::store) async fn move_programs_to_files(transaction: &mut Transaction) -> Result<()> {
    let select = format!(
        "SELECT id, source, file_name FROM contents JOIN submissions ON id = submission_id
         WHERE submission_id > $1 AND id > $1 AND {PROGRAMS} ORDER BY submission_id LIMIT 200"
    );
    let mut after = SubmissionId(0);
    loop {
        let programs: Vec<Program> = transaction.rows(sql!(select.clone(), after)).await?;
        let Some(last) = programs.last() else { break };
        after = last.id;
        let rows =
            Vec::from_iter(programs.iter().map(|old| files::row(old.id, old.name(), &old.bytes())));
        transaction.insert(files::TARGET, &rows).await?;
    }
    let rest = format!(
        "UPDATE contents SET source = '', stated_language = language FROM submissions
         WHERE id = submission_id AND {PROGRAMS};
         ALTER TABLE contents DROP COLUMN file_name"
    );
    transaction.run_script(rest).await
}

impl Program {
    /// It was one source file whatever its name, and must not become a folder or an archive.
    fn name(&self) -> &str {
        let is_file = |name: &&str| {
            !["", ".", "..", "Cargo.toml"].contains(name)
                && !["zip", "kpp", "gz", "tgz", "tar"].contains(&&*extension(name))
        };
        self.file_name.as_deref().filter(is_file).unwrap_or(SentFile::UNNAMED)
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.source.len());
        for sign in self.source.chars() {
            match u32::from(sign).checked_sub(STAND_INS) {
                Some(byte @ 0x80..=0xff) => bytes.push(byte as u8),
                _ => bytes.extend(sign.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        bytes
    }
}
