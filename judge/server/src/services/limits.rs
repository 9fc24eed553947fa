//! How often one user or one address may ask. Each server counts for itself.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::model::{Result, TooLarge, User, UserId, folded, too_often};

/// The most jobs of one user that may wait.
pub const MAX_WAITING: i64 = 100;
const WRONG_PASSWORDS: u32 = 20;
const LOCKOUT: Duration = Duration::from_secs(300);
/// A search may take a core and some hundred MiB.
const SEARCHES: usize = 2;
/// In a burst, the scheduler's writes wait behind this many new submissions at most.
const INTAKE: usize = 2;

pub struct Limits {
    /// Registrations and sign-ins, which cost a password's hash. A whole course may share an address.
    entries: DefaultKeyedRateLimiter<IpAddr>,
    /// Forms, each of which is noted in the database. Guests count by their address.
    forms: DefaultKeyedRateLimiter<Result<UserId, IpAddr>>,
    programs: DefaultKeyedRateLimiter<UserId>,
    plays: DefaultKeyedRateLimiter<UserId>,
    /// What a user has the site store, in whole KiB.
    kibibytes: DefaultKeyedRateLimiter<UserId>,
    /// Tries since the last right password, and when the first was.
    guesses: Mutex<HashMap<(IpAddr, String), (u32, Instant)>>,
    searchers: Mutex<HashMap<UserId, Weak<tokio::sync::Mutex<()>>>>,
    searches: Semaphore,
    pub intake: Semaphore,
}

fn limiter<K: Hash + Eq + Clone>(at_once: u32, per_minute: u32) -> DefaultKeyedRateLimiter<K> {
    let [at_once, per_minute] =
        [at_once, per_minute].map(|count| NonZeroU32::new(count).expect("limits are above 0"));
    DefaultKeyedRateLimiter::keyed(Quota::per_minute(per_minute).allow_burst(at_once))
}

fn admit<K: Hash + Eq + Clone>(
    limiter: &DefaultKeyedRateLimiter<K>,
    key: K,
    what: &str,
) -> Result<()> {
    limiter.check_key(&key).map_err(|refusal| {
        too_often(what, refusal.wait_time_from(limiter.clock().now()).as_secs() + 1)
    })
}

/// One household has a whole IPv6 network.
fn household(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            entries: limiter(3000, 600),
            forms: limiter(3000, 600),
            programs: limiter(120, 60),
            plays: limiter(120, 60),
            kibibytes: limiter(32 << 10, 64),
            guesses: Mutex::default(),
            searchers: Mutex::default(),
            searches: Semaphore::new(SEARCHES),
            intake: Semaphore::new(INTAKE),
        }
    }
}

impl Limits {
    pub fn admit_entry(&self, address: IpAddr) -> Result<()> {
        let what = "too many sign-ins and registrations from your address";
        admit(&self.entries, household(address), what)
    }

    pub fn admit_form(&self, address: IpAddr, user: Option<&User>) -> Result<()> {
        let sender = user.map(|user| user.id).ok_or(household(address));
        admit(&self.forms, sender, "you have sent too many forms in a short time")
    }

    pub fn admit_program(&self, user: &User) -> Result<()> {
        admit(&self.programs, user.id, "you have sent too many programs in a short time")
    }

    /// A game, a hint, a new challenge, an answer to one, or a question to a jury.
    pub fn admit_play(&self, user: &User) -> Result<()> {
        admit(&self.plays, user.id, "you have asked for too much in a short time")
    }

    /// Keeps one user from filling the disk.
    pub fn admit_bytes(&self, user: &User, bytes: usize) -> Result<()> {
        let Some(count) = NonZeroU32::new((bytes >> 10) as u32) else { return Ok(()) };
        let checked =
            self.kibibytes.check_key_n(&user.id, count).map_err(|cause| TooLarge.because(cause))?;
        checked.map_err(|refusal| {
            let wait = refusal.wait_time_from(self.kibibytes.clock().now());
            too_often("you have sent too many large texts in a short time", wait.as_secs() + 1)
        })
    }

    /// Counts by address and name, so that nobody can lock another out from elsewhere.
    pub fn admit_guess(&self, address: IpAddr, name: &str) -> Result<()> {
        self.admit_entry(address)?;
        let mut guesses = self.guesses.lock();
        let (count, first) = guesses.entry(guess_key(address, name)).or_insert((0, Instant::now()));
        match LOCKOUT.checked_sub(first.elapsed()) {
            None => (*count, *first) = (1, Instant::now()),
            Some(_) if *count < WRONG_PASSWORDS => *count += 1,
            Some(left) => {
                return Err(too_often("too many wrong passwords", left.as_secs() + 1));
            }
        }
        Ok(())
    }

    pub fn is_locked_out(&self, address: IpAddr, name: &str) -> bool {
        let guesses = self.guesses.lock();
        guesses
            .get(&guess_key(address, name))
            .is_some_and(|(count, first)| *count >= WRONG_PASSWORDS && first.elapsed() < LOCKOUT)
    }

    pub fn forget_guesses(&self, address: IpAddr, name: &str) {
        self.guesses.lock().remove(&guess_key(address, name));
    }

    /// Runs blocking work. A user has one place in the line, so a flood delays only its sender.
    pub async fn search<T: Send + 'static>(
        &self,
        user_id: UserId,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let own_turn = {
            let mut searchers = self.searchers.lock();
            let place = searchers.entry(user_id).or_default();
            let turn = place.upgrade().unwrap_or_default();
            *place = Arc::downgrade(&turn);
            turn
        };
        let _own_turn = own_turn.lock().await;
        let _permit = self.searches.acquire().await;
        Ok(tokio::task::spawn_blocking(work).await?)
    }

    pub fn tidy(&self) {
        self.entries.retain_recent();
        self.forms.retain_recent();
        self.programs.retain_recent();
        self.plays.retain_recent();
        self.kibibytes.retain_recent();
        self.guesses.lock().retain(|_, (_, first)| first.elapsed() < LOCKOUT);
        self.searchers.lock().retain(|_, turn| turn.strong_count() > 0);
    }
}

fn guess_key(address: IpAddr, name: &str) -> (IpAddr, String) {
    (household(address), folded(name).chars().take(100).collect())
}
