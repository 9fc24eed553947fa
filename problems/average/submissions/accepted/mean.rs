fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<f64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{:.9}", numbers[1..].iter().sum::<f64>() / numbers[0]);
}
