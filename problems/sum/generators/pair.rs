//! Prints two integers from -LIMIT to LIMIT. Usage: pair LIMIT SEED

fn main() {
    let arguments: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    let (limit, mut state) = (arguments[0], arguments[1]);
    let mut next = || {
        // Knuth's generator, of which only the high bits are good.
        for _ in 0..3 {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        }
        ((state >> 24) % (2 * limit + 1)) as i64 - limit as i64
    };
    println!("{} {}", next(), next());
}
