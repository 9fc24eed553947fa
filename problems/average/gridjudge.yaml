version: 1
reference: submissions/accepted/mean.rs
