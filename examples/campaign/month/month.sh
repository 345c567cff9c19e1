#!/bin/sh
# A game's first month, in the folder where this is run. docs/guide/game.md explains each step.
set -e
example=$(dirname "$0")

# Week 1: launch.
cp "$example/stages.toml" stages.toml
puzzlemill run "$example/recipe.toml" -o night-1
puzzlemill campaign stages.toml night-1 -o game.json
puzzlemill export game.json --format slim -o week-1.json
puzzlemill ship game.json shipped.txt

# Week 2: ten more levels, from a new night's run.
cat "$example/week-2.toml" >>stages.toml
puzzlemill run "$example/recipe.toml" --seed week-2 -o night-2 --exclude game.json
puzzlemill campaign stages.toml night-2 -o game.json
puzzlemill export game.json --format slim -o week-2.json
puzzlemill ship game.json shipped.txt

# Week 3: see how the players fare. This telemetry is invented, with levels 17 and 36 made far too hard.
puzzlemill calibrate "$example/plays.csv" game.json -o model.json

# Week 4: aim those two slots lower, as calibrate advises, and choose them again.
sed -e '/^\[\[stage\]\] # 3-32$/a\
adjust = { 15 = -0.08 }' -e '/^\[\[stage\]\] # 33-42$/a\
adjust = { 4 = -0.08 }' stages.toml >adjusted.toml
mv adjusted.toml stages.toml
puzzlemill campaign stages.toml night-1 night-2 -o game.json --replace 17,36
puzzlemill export game.json --format slim -o week-4.json
puzzlemill ship game.json shipped.txt
