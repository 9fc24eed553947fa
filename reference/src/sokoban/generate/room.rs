//! Random walls and goals.

use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::sokoban::{Collection, Level, Square};

use super::Recipe;
use crate::generate::random::Random;

/// One connected floor inside a wall, with goals and at least one other square.
#[derive(Clone)]
pub struct Room {
    floor: Grid<bool>,
    goals: Vec<Point>,
}

impl Room {
    pub fn random(recipe: &Recipe, random: &mut Random) -> Option<Self> {
        let whole = Grid::filled(recipe.width, recipe.height, ());
        let mut room =
            Self { floor: whole.map(|point, ()| is_inner(&whole, point)), goals: Vec::new() };
        let inner = room.squares();
        // More boxes get a tighter room, or the search would end before it is deep.
        let most = inner.len() / if recipe.boxes > 3 { 3 } else { 4 };
        for _ in 0..random.within(most * 2 / 5..=most) {
            let mut point = random.pick(&inner)?;
            for _ in 0..random.within(1..=2) {
                if is_inner(&whole, point) {
                    room.floor[point] = false;
                }
                point = point.step(random.pick(&Direction::ALL)?);
            }
        }
        let centre = random.pick(&room.squares())?;
        let mut spots = random.shuffled(room.goal_spots());
        // Goals close together must be filled in the right order.
        if random.one_in(2) {
            spots.sort_by_key(|point| (point.x - centre.x).abs() + (point.y - centre.y).abs());
            spots.truncate(2 * recipe.boxes);
        }
        room.goals = random.shuffled(spots).get(..recipe.boxes)?.to_vec();
        room.tidied()
    }

    /// Moves one goal, or builds or breaks one wall.
    pub fn varied(&self, random: &mut Random) -> Option<Self> {
        let mut room = self.clone();
        if random.one_in(3) {
            room.goals[random.below(self.goals.len())] = random.pick(&self.goal_spots())?;
        } else {
            let point = random.pick(&self.squares())?.step(random.pick(&Direction::ALL)?);
            room.floor[point] = !self.floor[point] && is_inner(&self.floor, point);
        }
        room.tidied().filter(|room| room.floor != self.floor || room.goals != self.goals)
    }

    /// With every box on a goal, and the player anywhere.
    pub fn solved(&self) -> Level {
        let player = self.squares().into_iter().find(|point| !self.goals.contains(point));
        self.level(&self.goals, player.expect("a room has a square without a goal"))
    }

    pub fn level(&self, boxes: &[Point], player: Point) -> Level {
        let text = self.floor.draw(|point| {
            let (goal, boxed) = (self.goals.contains(&point), boxes.contains(&point));
            Square { wall: !self.floor[point], goal, boxed }.xsb(point == player)
        });
        let level =
            Collection::parse(&text).and_then(|collection| collection.only_level().cloned());
        level.expect("a room obeys the rules")
    }

    fn squares(&self) -> Vec<Point> {
        self.floor.points().filter(|&point| self.floor[point]).collect()
    }

    /// The squares without a goal onto which a box can be pushed.
    fn goal_spots(&self) -> Vec<Point> {
        let has_run_up = |point: Point, way| {
            self.floor[point.step(way)] && self.floor[point.step(way).step(way)]
        };
        let mut spots = self.squares();
        spots.retain(|&point| {
            !self.goals.contains(&point) && Direction::ALL.iter().any(|&way| has_run_up(point, way))
        });
        spots
    }

    /// Walls up what cannot be reached, and the ends of blind alleys that no push can use.
    fn tidied(mut self) -> Option<Self> {
        self.goals.iter().all(|&goal| self.floor[goal]).then_some(())?;
        self.floor = self.floor.region(self.goals[0], |is_floor| is_floor);
        while let Some(point) = self.squares().into_iter().find(|&point| self.is_useless(point)) {
            self.floor[point] = false;
        }
        let has_all_goals = self.goals.iter().all(|&goal| self.floor[goal]);
        (has_all_goals && self.squares().len() > self.goals.len()).then_some(self)
    }

    /// A square with one way out, from which there is nothing to push: the way turns at once, or
    /// leads on to an alley with no goal near.
    fn is_useless(&self, point: Point) -> bool {
        let exits = |point: Point| {
            Direction::ALL.into_iter().filter(move |&way| self.floor[point.step(way)])
        };
        let [way] = Vec::from_iter(exits(point))[..] else { return false };
        let (next, beyond) = (point.step(way), point.step(way).step(way));
        let is_alley = exits(next).count() == 2 && !self.goals.contains(&beyond);
        !self.goals.contains(&point)
            && !self.goals.contains(&next)
            && (!self.floor[beyond] || is_alley)
    }
}

fn is_inner<T: Copy>(grid: &Grid<T>, point: Point) -> bool {
    Direction::ALL.iter().all(|&way| grid.get(point.step(way)).is_some())
}
