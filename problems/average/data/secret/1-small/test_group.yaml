max_score: 40
output_validator_args: [float_tolerance, "1e-6"]
input_validator_args: ["1000"]
