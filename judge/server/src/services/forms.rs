//! Notes which forms have been acted on, and keeps their replies for when they come again.

use std::net::IpAddr;
use std::time::Duration;

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use super::Site;
use crate::model::{Conflict, Moment, Result, User, internal};
use crate::store::SentForm;

const LEASE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(100);
const REPLIES_KEPT: Duration = Duration::from_secs(24 * 3600);
const FORMS_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

/// Both halves follow from a form's fields, one of which is random and stored nowhere. So the
/// database helps nobody to read a reply, or to guess at a password among the fields.
pub struct FormKey {
    id: String,
    secret: [u8; 32],
}

pub enum Claim {
    /// The caller acts on the form, and then finishes or releases it.
    First,
    /// It has been acted on. This was the reply, if that is still kept.
    Repeated(Option<Vec<u8>>),
}

impl FormKey {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        let digest = hasher.finalize();
        let id = blake3::derive_key("gridjudge form id", digest.as_bytes());
        let secret = blake3::derive_key("gridjudge form reply", digest.as_bytes());
        Self { id: blake3::Hash::from(id).to_string(), secret }
    }

    fn cipher(&self) -> LessSafeKey {
        LessSafeKey::new(
            UnboundKey::new(&CHACHA20_POLY1305, &self.secret).expect("the key has 32 bytes"),
        )
    }

    fn seal(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
        let mut nonce = [0; NONCE_LEN];
        getrandom::fill(&mut nonce).map_err(internal)?;
        let sealed = self.cipher().seal_in_place_append_tag(
            Nonce::assume_unique_for_key(nonce),
            Aad::empty(),
            &mut bytes,
        );
        sealed.map_err(internal)?;
        bytes.extend(nonce);
        Ok(bytes)
    }

    fn open(&self, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let (bytes, nonce) = sealed.split_last_chunk_mut::<NONCE_LEN>()?;
        let opened =
            self.cipher().open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), bytes);
        opened.ok().map(|bytes| bytes.to_vec())
    }
}

impl Site {
    /// Waits while another request, here or on another server, is acting on the same form.
    pub async fn claim_form(
        &self,
        key: &FormKey,
        from: IpAddr,
        user: Option<&User>,
    ) -> Result<Claim> {
        self.limits.admit_form(from, user)?;
        loop {
            match self.database.sent_form(&key.id).await? {
                None if self.database.claim_form(&key.id, Moment::now().plus(LEASE)).await? => {
                    return Ok(Claim::First);
                }
                None => {}
                Some(SentForm { lease_until: None, reply }) => {
                    return Ok(Claim::Repeated(reply.and_then(|reply| key.open(reply))));
                }
                Some(SentForm { lease_until: Some(end), .. }) if end < Moment::now() => {
                    return Err(Conflict.because(
                        "the site was interrupted while it acted on this form; open the page anew, and see whether it took effect",
                    ));
                }
                Some(_) => tokio::time::sleep(POLL).await,
            }
        }
    }

    /// Keeps a claim alive for as long as it is awaited.
    pub async fn hold_form(&self, key: &FormKey) -> std::convert::Infallible {
        loop {
            tokio::time::sleep(LEASE / 3).await;
            // If the database fails, so does the work that this claim is for.
            let _ = self.database.renew_form(&key.id, Moment::now().plus(LEASE)).await;
        }
    }

    pub async fn finish_form(
        &self,
        key: &FormKey,
        user: Option<&User>,
        reply: Vec<u8>,
    ) -> Result<()> {
        self.database.finish_form(&key.id, user.map(|user| user.id), &key.seal(reply)?).await
    }

    pub async fn release_form(&self, key: &FormKey) -> Result<()> {
        self.database.release_form(&key.id).await
    }

    pub(super) async fn forget_old_forms(&self) -> Result<()> {
        let now = Moment::now();
        self.database.forget_forms(now.minus(REPLIES_KEPT), now.minus(FORMS_KEPT)).await
    }
}
