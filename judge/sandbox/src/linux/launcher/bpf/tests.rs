//! Runs compiled filters in a small interpreter, and compares them with their policies.

use libc::{ENOSYS, SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, SECCOMP_RET_USER_NOTIF};

use super::*;

pub const PID: u32 = 4242;
const NATIVE: u32 = ARCHITECTURE.expect("the sandbox supports this architecture");
const UNKNOWN: u32 = SECCOMP_RET_ERRNO | ENOSYS as u32;

/// A linear congruential generator, so that every run tries the same cases.
struct Random(u64);

impl Random {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.word() as usize % choices.len()].clone()
    }

    fn action(&mut self, depth: u32) -> Action {
        if depth == 0 || self.pick(&[true, false]) {
            return self.pick(&[Action::Allow, Action::Ask, Action::Fail(0), Action::Fail(1)]);
        }
        let values = (0..self.pick(&[1, 2, 3])).map(|_| self.pick(&[0, 1, 6, !0, OWN_PID]));
        Action::Test {
            values: values.collect(),
            argument: self.word() % 6,
            mask: self.pick(&[!0, !0, 1, 6]),
            matched: self.action(depth - 1).into(),
            otherwise: self.action(depth - 1).into(),
        }
    }
}

/// Gives what the kernel would for this `seccomp_data`. Any other instruction fails the test.
fn interpret(filter: &Filter, architecture: u32, number: u32, arguments: [u64; 6]) -> u32 {
    let mut data = [number, architecture, 0, 0].map(u32::to_ne_bytes).concat();
    data.extend(arguments.iter().flat_map(|argument| argument.to_ne_bytes()));
    let (mut a, mut x, mut next) = (0_u32, 0, 0);
    loop {
        let sock_filter { code, jt, jf, k } = filter.program[next];
        let skip = |holds| usize::from(if holds { jt } else { jf });
        next += 1;
        // These are the opcodes of linux/filter.h, written out to be independent of the compiler.
        match code {
            0x00 => a = k,
            0x20 => a = u32::from_ne_bytes(data[k as usize..][..4].try_into().unwrap()),
            0x54 => a &= k,
            0x6c => a <<= x,
            0x74 => a >>= k,
            0x07 => x = a,
            0x87 => a = x,
            0x15 => next += skip(a == k),
            0x45 => next += skip(a & k != 0),
            0x06 => return k,
            _ => panic!("unknown instruction {code:#x}"),
        }
    }
}

fn with_pid(value: u32) -> u32 {
    if value == OWN_PID { PID } else { value }
}

fn expected(action: &Action, arguments: [u64; 6]) -> u32 {
    match action {
        Action::Allow => SECCOMP_RET_ALLOW,
        Action::Ask => SECCOMP_RET_USER_NOTIF,
        Action::Fail(errno) => SECCOMP_RET_ERRNO | *errno as u32,
        Action::Test { argument, mask, values, matched, otherwise } => {
            let given = arguments[*argument as usize] as u32 & mask;
            let holds = values.iter().any(|&value| with_pid(value) == given);
            expected(if holds { matched } else { otherwise }, arguments)
        }
    }
}

/// Gives arguments that reach each leaf of an action, and some that just miss.
fn probes(action: &Action, arguments: [u64; 6]) -> Vec<[u64; 6]> {
    let Action::Test { argument, mask, values, matched, otherwise } = action else {
        return vec![arguments];
    };
    let mut all = probes(otherwise, arguments);
    for value in values.iter().map(|&value| with_pid(value)) {
        for low in [value, value ^ 1, value | !mask, OWN_PID] {
            let mut changed = arguments;
            changed[*argument as usize] =
                arguments[*argument as usize] >> 32 << 32 | u64::from(low);
            all.extend(probes(matched, changed));
        }
    }
    all
}

fn compiled(policy: &BTreeMap<u32, Action>) -> Filter {
    let mut filter = Filter::compile(policy.clone(), 0);
    // One filter serves many runs, so an earlier process's id must not stay in it.
    filter.set_own_pid(1);
    filter.set_own_pid(PID);
    filter
}

/// Gives the compiled policy's answer to a native call.
pub fn answer(policy: &BTreeMap<u32, Action>, call: libc::c_long, arguments: [u64; 6]) -> u32 {
    interpret(&compiled(policy), NATIVE, call as u32, arguments)
}

#[track_caller]
pub fn assert_compiles_faithfully(policy: &BTreeMap<u32, Action>, seed: u64) {
    let (filter, mut random) = (compiled(policy), Random(seed));
    for number in 0..600 {
        let action = policy.get(&number).unwrap_or(&Action::Fail(ENOSYS));
        let noise = [(); 6].map(|()| u64::from(random.word()) << 32 | u64::from(random.word()));
        for arguments in [[0; 6], noise].into_iter().flat_map(|start| probes(action, start)) {
            let given = interpret(&filter, NATIVE, number, arguments);
            assert_eq!(given, expected(action, arguments), "seed {seed}: {number} {arguments:x?}");
        }
        // The x32 convention sets this bit, and 32-bit x86 has another audit number.
        assert_eq!(interpret(&filter, NATIVE, number | 1 << 30, noise), UNKNOWN);
        assert_eq!(interpret(&filter, 0x4000_0003, number, noise), UNKNOWN);
    }
}

#[test]
fn random_policies_compile_faithfully() {
    for seed in 0..100 {
        let mut random = Random(seed);
        let actions = [(); 4].map(|()| random.action(2));
        let range = random.pick(&[2, 70, 512]);
        let rules = (0..seed).map(|_| (random.word() % range, random.pick(&actions)));
        assert_compiles_faithfully(&rules.collect(), seed);
    }
}

#[test]
#[should_panic = "the filter is short"]
fn a_jump_that_is_too_long_is_never_cut_short() {
    Filter::compile((0..200).map(|call| (call, Action::Fail(call as i32))).collect(), 0);
}
