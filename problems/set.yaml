version: 1
order: [sum, average, guess, klotski, klotski-moves, sokoban, sokoban-cody]
