//! Shares workers among jobs that each need a start (a build) and then have parts (the cases).
//!
//! A worker stays with its job, so that its sandbox is reused. Then it starts the next job, and
//! only when none is left does it help with another's. One job or a hundred, no core idles.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

pub(crate) trait Tasks: Sync {
    /// What a job's parts share.
    type State: Send + Sync;
    type Part: Send;
    type Whole: Send;

    /// How many workers may go on. One always does, and those that leave do not come back.
    fn workers(&self) -> usize;
    fn start(&self, job: usize) -> Started<Self>;
    fn work(&self, job: usize, state: &Self::State, part: usize) -> Self::Part;
    /// Whether the parts after this one are dropped, even if they were done meanwhile.
    fn ends_job(&self, part: &Self::Part) -> bool;
    fn combine(&self, job: usize, state: &Self::State, parts: Vec<Self::Part>) -> Self::Whole;
    /// Called in the order of the jobs.
    fn deliver(&self, job: usize, whole: Self::Whole);
}

pub(crate) enum Started<T: Tasks + ?Sized> {
    Parts(T::State),
    Done(T::Whole),
}

struct Active<T: Tasks> {
    state: Arc<T::State>,
    unassigned: std::ops::Range<usize>,
    running: usize,
    done: BTreeMap<usize, T::Part>,
}

struct Board<T: Tasks> {
    unstarted: std::ops::Range<usize>,
    starting: usize,
    active: BTreeMap<usize, Active<T>>,
}

struct Scheduler<'a, T: Tasks> {
    tasks: &'a T,
    parts: usize,
    board: Mutex<Board<T>>,
    job_started: Condvar,
    /// The next job to deliver, and those that finished early.
    outbox: Mutex<(usize, BTreeMap<usize, T::Whole>)>,
}

/// Runs `jobs` jobs of `parts` parts each; `parts` is at least 1.
pub(crate) fn run<T: Tasks>(tasks: &T, jobs: usize, parts: usize) {
    let board = Mutex::new(Board { unstarted: 0..jobs, starting: 0, active: BTreeMap::new() });
    let scheduler = Scheduler {
        tasks,
        parts,
        board,
        job_started: Condvar::new(),
        outbox: Mutex::new((0, BTreeMap::new())),
    };
    std::thread::scope(|scope| {
        for rank in 1..tasks.workers().min(jobs * parts) {
            let scheduler = &scheduler;
            scope.spawn(move || scheduler.serve(rank));
        }
        scheduler.serve(0);
    });
}

impl<T: Tasks> Scheduler<'_, T> {
    fn serve(&self, rank: usize) {
        let mut own = None;
        while rank == 0 || rank < self.tasks.workers() {
            let mut board = self.board();
            let has_parts = |active: &Active<T>| !active.unassigned.is_empty();
            own = own.filter(|job| board.active.get(job).is_some_and(has_parts));
            if let Some(job) = own {
                self.do_part(job, board);
            } else if let Some(job) = board.unstarted.next() {
                board.starting += 1;
                drop(board);
                self.start(job);
                own = Some(job);
            } else if let Some((&job, _)) =
                board.active.iter().find(|(_, active)| has_parts(active))
            {
                own = Some(job);
            } else if board.starting > 0 {
                drop(self.job_started.wait(board));
            } else {
                return;
            }
        }
    }

    fn start(&self, job: usize) {
        // Even a panic must count as the end of a start, or the others would wait for ever.
        let started =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.tasks.start(job)));
        let mut board = self.board();
        board.starting -= 1;
        self.job_started.notify_all();
        match started.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Started::Parts(state) => {
                board.active.insert(
                    job,
                    Active {
                        state: state.into(),
                        unassigned: 0..self.parts,
                        running: 0,
                        done: BTreeMap::new(),
                    },
                );
            }
            Started::Done(whole) => {
                drop(board);
                self.deliver(job, whole);
            }
        }
    }

    fn do_part(&self, job: usize, mut board: MutexGuard<'_, Board<T>>) {
        let active = board.active.get_mut(&job).expect("the caller saw the job");
        let part = active.unassigned.next().expect("the caller saw a part");
        let state = Arc::clone(&active.state);
        active.running += 1;
        drop(board);
        let result = self.tasks.work(job, &state, part);

        let mut board = self.board();
        let active = board.active.get_mut(&job).expect("a job stays while a part of it runs");
        active.running -= 1;
        if self.tasks.ends_job(&result) {
            active.unassigned = 0..0;
        }
        active.done.insert(part, result);
        if active.running == 0 && active.unassigned.is_empty() {
            let mut parts: Vec<T::Part> = std::mem::take(&mut active.done).into_values().collect();
            board.active.remove(&job);
            drop(board);
            if let Some(last) = parts.iter().position(|part| self.tasks.ends_job(part)) {
                parts.truncate(last + 1);
            }
            let whole = self.tasks.combine(job, &state, parts);
            drop(state);
            self.deliver(job, whole);
        }
    }

    fn deliver(&self, job: usize, whole: T::Whole) {
        let (next, early) = &mut *self.outbox.lock().unwrap_or_else(PoisonError::into_inner);
        early.insert(job, whole);
        while let Some(whole) = early.remove(next) {
            self.tasks.deliver(*next, whole);
            *next += 1;
        }
    }

    fn board(&self) -> MutexGuard<'_, Board<T>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
