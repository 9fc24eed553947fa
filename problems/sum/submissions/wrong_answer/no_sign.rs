//! Picks out the digits, and so loses the minus signs.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split(|character: char| !character.is_ascii_digit());
    println!("{}", numbers.filter_map(|digits| digits.parse::<i64>().ok()).sum::<i64>());
}
