version: 1
reference: submissions/accepted/sum.rs
