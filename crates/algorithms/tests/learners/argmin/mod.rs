//! Every form and variation of every method plays the argmin that defines it.

pub(crate) mod convex;
mod definition;
mod ellipsoid;
#[cfg(feature = "matrix")]
mod matrices;
mod presets;
mod rounds;

use std::borrow::Borrow;

pub(crate) use definition::{Law, Seen};
pub(crate) use ellipsoid::{Point, Region};
use regretless_algorithms::{Charge, Engine, Form, Hints, Learner, Result, Schedule};
use regretless_divergences::{Minimize, Regularizer};
pub(crate) use rounds::Update;

use self::convex::{Convex, linear};
use self::definition::Definition;
use self::rounds::Lesson;
use crate::support::{FORMS, HINTS, Random, assert_near};

const ROUNDS: usize = 5;
/// Values fix a minimizer only to the square root of their rounding, over the curvature.
const TOLERANCE: f64 = 2e-6;

/// Runs `method` in each form, with each kind of hint and of update. Each run draws one of
/// `penalties`, how it is charged, a start and its losses.
pub(crate) fn assert_plays_argmin<S, X: Clone, P: Clone>(
    method: &Engine<S, X>,
    region: Region,
    law: Law<'_>,
    penalties: &[(P, Convex)],
    updates: &[Update],
) -> Result<()>
where
    S: Schedule<Regularizer: Regularizer<Point = [f64]> + Minimize<X> + Minimize<X, P>>,
{
    let mut random = Random::new(format!("{region:?}").len() as u64);
    // With no first regularizer, the first point is arbitrary.
    let is_anchored = law(&[])(&[0.1; 3]).0 != 0.0;
    for (form, hints) in FORMS.into_iter().flat_map(|form| HINTS.map(|hints| (form, hints))) {
        let is_ftrl = form != Form::MirrorDescent;
        for &update in updates.iter().filter(|update| update.is_smooth() || !is_ftrl) {
            let (penalty, its_definition) = penalties[random.below(penalties.len())].clone();
            let once = is_ftrl && random.below(2) == 0;
            let charge = if once { Charge::Once } else { Charge::EachRound };
            let mut engine = method.clone().with_form(form)?.with_hints(hints)?;
            if random.below(2) == 0 {
                engine = engine.with_start(&random.array::<3>().map(|x| 0.15 + 0.1 * x))?;
            }
            let mut first_hint = [0.0; 3];
            if is_ftrl && is_anchored && hints != Hints::None {
                first_hint = random.array();
                engine = engine.with_first_hint(&first_hint)?;
            }
            let mut engine = engine.with_charged_penalty(penalty, charge)?;
            let mut definition = Definition {
                form,
                law,
                region,
                anchor: point(engine.anchor().borrow()),
                penalty: its_definition,
                charge,
                hints,
                guesses: vec![first_hint],
                seen: Vec::new(),
                kept: Vec::new(),
            };
            let context = format!("{region:?}, {form:?}, {hints:?}, {update:?}, {charge:?}");
            if is_anchored {
                let first = definition.next_point(linear([0.0; 3]));
                assert_near(engine.point(), &first, TOLERANCE, &context);
            }
            for round in 1..=ROUNDS {
                let context = format!("{context}, round {round}");
                let lesson = Lesson::draw(update, hints, &mut random);
                let seen = lesson.seen_from(point(engine.point()));
                lesson.teach(&mut engine).unwrap_or_else(|error| panic!("{context}: {error}"));
                definition.observe(seen, lesson.hint.unwrap_or_default());
                let newest = lesson.as_minimized(&seen);
                let expected = definition.next_point(newest.clone());
                assert_near(engine.point(), &expected, TOLERANCE, &context);
                definition.kept.push(newest(&point(engine.point())).1);
            }
        }
    }
    Ok(())
}

fn point(slice: &[f64]) -> Point {
    slice.try_into().unwrap()
}
