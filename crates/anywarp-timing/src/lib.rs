//! Times rivals in turn, round after round, so that a change in the machine's speed hits all alike.
//! Every benchmark of the project uses it. This crate is internal and has no stable interface.

use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// Rounds that come first and aren't timed.
const WARM_UP: usize = 2;

/// One side of a comparison. It does some operations, and waits for them.
pub type Rival<'a, E> = &'a mut dyn FnMut() -> Result<(), E>;

/// How rivals are timed.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The operations in one call of a rival.
    pub operations: usize,
    /// The fewest and the most rounds.
    pub rounds: RangeInclusive<usize>,
    /// Once this much time has passed, timing stops at the least number of rounds.
    pub budget: Duration,
}

/// One rival's seconds for one operation, in each round.
#[derive(Clone, Debug, Default)]
pub struct Times(pub Vec<f64>);

impl Plan {
    /// Exactly so many rounds, of so many operations.
    pub const fn new(rounds: usize, operations: usize) -> Self {
        Self { operations, rounds: rounds..=rounds, budget: Duration::MAX }
    }

    /// Each round calls every rival, starting with a different one each time. `between` comes
    /// before each call, and isn't timed.
    pub fn measure<E>(
        &self,
        rivals: &mut [Rival<'_, E>],
        between: &mut dyn FnMut(),
    ) -> Result<Vec<Times>, E> {
        let (mut times, mut began) = (vec![Times::default(); rivals.len()], Instant::now());
        for round in 0..WARM_UP + self.rounds.end() {
            if round == WARM_UP {
                began = Instant::now();
            } else if round >= WARM_UP + self.rounds.start() && began.elapsed() > self.budget {
                break;
            }
            for turn in 0..rivals.len() {
                let at = (round + turn) % rivals.len();
                between();
                let start = Instant::now();
                rivals[at]()?;
                let seconds = start.elapsed().as_secs_f64() / self.operations as f64;
                times[at].0.extend((round >= WARM_UP).then_some(seconds));
            }
        }
        Ok(times)
    }

    /// Measures named rivals that can't fail, and prints each one's time and its ratio to the
    /// first's.
    pub fn compare(&self, rivals: &mut [(&str, &mut dyn FnMut())]) {
        self.compare_between(rivals, &mut || {});
    }

    /// Like [`compare`](Self::compare), with something to do before each call.
    pub fn compare_between(
        &self,
        rivals: &mut [(&str, &mut dyn FnMut())],
        between: &mut dyn FnMut(),
    ) {
        let mut calls: Vec<_> = rivals
            .iter_mut()
            .map(|(_, call)| {
                || {
                    call();
                    Ok(())
                }
            })
            .collect();
        let mut calls: Vec<_> =
            calls.iter_mut().map(|call| call as Rival<'_, Infallible>).collect();
        let Ok(times) = self.measure(&mut calls, between);
        for ((name, _), own) in rivals.iter().zip(&times) {
            let ([low, ratio, high], time) = (own.ratio_to(&times[0]), own.median() * 1e6);
            println!("  {name:<28} {time:7.3} µs  ratio {ratio:.3} ({low:.3} to {high:.3})");
        }
    }
}

impl Times {
    /// In seconds.
    pub fn median(&self) -> f64 {
        quartiles(self.0.clone())[1]
    }

    /// The quartiles of each round's ratio of this time to `other`.
    pub fn ratio_to(&self, other: &Self) -> [f64; 3] {
        quartiles(self.0.iter().zip(&other.0).map(|(own, other)| own / other).collect())
    }
}

/// The lower quartile, the median and the upper quartile of at least one value.
pub fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() - 1) * quarter / 4])
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    #[test]
    fn rivals_take_turns_to_go_first_and_warming_up_is_not_counted() {
        let order = RefCell::new(String::new());
        let [mut a, mut b] = ['a', 'b'].map(|name| {
            let order = &order;
            move || {
                order.borrow_mut().push(name);
                Ok::<_, Infallible>(())
            }
        });
        let Ok(times) = Plan::new(3, 1).measure(&mut [&mut a, &mut b], &mut || {});
        assert_eq!((&**order.borrow(), times[0].0.len(), times[1].0.len()), ("abbaabbaab", 3, 3));
    }

    #[test]
    fn ratio_is_of_each_round_and_not_of_the_medians() {
        let (first, second) = (Times(vec![1.0, 10.0, 100.0]), Times(vec![2.0, 50.0, 20.0]));
        assert_eq!(first.ratio_to(&second)[1], 0.5);
    }
}
