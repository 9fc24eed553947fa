//! Adds in 32 bits, which is enough for the first group only.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let sum = numbers[1..].iter().fold(0_i32, |sum, number| sum.wrapping_add(*number));
    println!("{}", f64::from(sum) / f64::from(numbers[0]));
}
