//! Each row's value, against the table's formula written out for `r_{0:t} = w_t·‖x‖²/2`. An
//! inequality alone would also pass a bound that is too large.

use regretless_algorithms::{Engine, Form, Hints, Learner, Rate, ScalarSchedule, Schedule};
use regretless_analysis::{Ledger, Theorem};
use regretless_divergences::{Euclidean, Function, L1Penalty};
use regretless_geometry::{BoxSet, Vector};
use regretless_oracles::{Delayed, Noisy, Oracle, Problem, Quadratic, Stochastic};

use crate::support::{Dice, Outcome, assert_close};

const T: usize = 12;
const U: [f64; 2] = [0.5, -0.75];
const START: [f64; 2] = [-0.25, 0.5];

type Descent = Engine<ScalarSchedule, BoxSet, L1Penalty>;

fn engine(form: Form, rate: Rate, l1: f64) -> Outcome<Descent> {
    let schedule = ScalarSchedule::new(Euclidean::DENSE, rate);
    Ok(Engine::new(form, schedule, BoxSet::cube(1.0)?, &START)?
        .with_penalty(L1Penalty::new(l1)?)?)
}

fn half_square(to: &[f64], from: &[f64]) -> f64 {
    0.5 * to.minus(from).length().powi(2)
}

fn sum(rounds: std::ops::RangeInclusive<usize>, term: impl Fn(usize) -> f64) -> f64 {
    rounds.map(term).sum()
}

/// A run, indexed as in the table: `x[t]` and `g[t]` from 1, `w[t]` from 0.
struct Trace {
    x: Vec<Vec<f64>>,
    g: Vec<Vec<f64>>,
    w: Vec<f64>,
    ledger: Ledger<ScalarSchedule>,
}

impl Trace {
    fn new(engine: &Descent) -> Outcome<Self> {
        Ok(Self {
            x: vec![Vec::new(), engine.point().to_vec()],
            g: vec![vec![0.0; 2]],
            w: vec![engine.schedule().weight()],
            ledger: Ledger::new(engine, &U)?.with_tau(0.25)?,
        })
    }

    fn push(&mut self, engine: &Descent, gradient: &[f64]) {
        self.x.push(engine.point().to_vec());
        self.g.push(gradient.to_vec());
        self.w.push(engine.schedule().weight());
    }

    /// Plays 1-strongly convex losses, and returns them too.
    fn play(mut engine: Descent, implicit: bool) -> Outcome<(Self, Vec<Quadratic>)> {
        let (mut trace, mut dice, mut losses) = (Self::new(&engine)?, Dice::new(1), Vec::new());
        for _ in 0..T {
            let loss = Quadratic::isotropic(1.0, dice.vector(2, 2.0))?;
            let gradient = engine.point().minus(loss.centre());
            if implicit {
                engine.update_implicit_convex(&loss, 1e-13)?;
            } else {
                engine.update(&gradient)?;
            }
            trace.ledger.record(&engine, &loss, &gradient)?;
            trace.push(&engine, &gradient);
            losses.push(loss);
        }
        Ok((trace, losses))
    }

    fn of(form: Form, l1: f64, hints: Hints) -> Outcome<Self> {
        Ok(Self::play(engine(form, Rate::adaptive(0.5, 1.0)?, l1)?.with_hints(hints)?, false)?.0)
    }

    /// `B_{r_0}(u, x_1) + Σ B_{r_t}(u, x_t)` up to round `last`, which is also `q_0(u) + p_{1:t}(u)`.
    fn proximal(&self, last: usize) -> f64 {
        self.w[0] * half_square(&U, &START)
            + sum(1..=last, |t| (self.w[t] - self.w[t - 1]) * half_square(&U, &self.x[t]))
    }

    /// `Σ_{t<T} q_t(x_{t+1})`.
    fn credit(&self) -> f64 {
        sum(1..=T - 1, |t| (self.w[t] - self.w[t - 1]) * half_square(&self.x[t + 1], &START))
    }

    /// `Σ‖g_t − h_t‖²_(t),*/2`, where the hint is `trust·g_{t−1}` and the norm is `lag` rounds old.
    fn stability(&self, trust: f64, lag: usize) -> f64 {
        let hint = |t: usize| self.g[t - 1].iter().map(|entry| trust * entry).collect::<Vec<_>>();
        sum(1..=T, |t| half_square(&self.g[t], &hint(t)) / self.w[t - lag])
    }

    #[track_caller]
    fn assert_row(&self, theorem: Theorem, expected: f64) {
        assert_close(self.ledger.bound_by(theorem).unwrap().value(), expected, 1e-11);
    }
}

#[test]
fn ftrl_row_is_the_formula() -> Outcome {
    let centred = Trace::of(Form::Ftrl, 0.0, Hints::None)?;
    let regularizer = centred.w[T - 1] * half_square(&U, &START);
    centred.assert_row(Theorem::Ftrl, regularizer + centred.stability(0.0, 1));
    let proximal = Trace::of(Form::FtrlProximal, 0.0, Hints::None)?;
    proximal.assert_row(Theorem::Ftrl, proximal.proximal(T) + proximal.stability(0.0, 0));
    Ok(())
}

#[test]
fn mirror_descent_row_is_the_formula() -> Outcome {
    let run = Trace::of(Form::MirrorDescent, 0.0, Hints::None)?;
    let row = run.proximal(T) + run.stability(0.0, 0);
    run.assert_row(Theorem::MirrorDescent, row);
    assert_eq!(run.ledger.bound()?.theorem(), Theorem::MirrorDescent);
    Ok(())
}

#[test]
fn tau_divides_the_row() -> Outcome {
    let mut engine = engine(Form::MirrorDescent, Rate::inverse_sqrt(0.5)?, 0.0)?;
    let (mut run, mut oracle) = (Trace::new(&engine)?, Problem::tau_star_convex(U.to_vec(), 0.25)?);
    for _ in 0..T {
        let gradient = oracle.gradient_at(engine.point())?.to_vec();
        run.ledger.run(&mut engine, &mut oracle, 1)?;
        run.push(&engine, &gradient);
    }
    run.assert_row(Theorem::TauStarConvex, (run.proximal(T) + run.stability(0.0, 0)) / 0.25);
    Ok(())
}

#[test]
fn composite_row_adds_the_first_penalty() -> Outcome {
    let run = Trace::of(Form::MirrorDescent, 0.2, Hints::None)?;
    run.assert_row(Theorem::MirrorDescent, run.proximal(T) + run.stability(0.0, 0) + 0.2 * 0.75);
    Ok(())
}

#[test]
fn optimistic_rows_are_the_formulas() -> Outcome {
    let run = Trace::of(Form::Ftrl, 0.0, Hints::LastGradient)?;
    let regularizer = run.w[T - 1] * half_square(&U, &START) - run.credit();
    run.assert_row(Theorem::OptimisticFtrl, regularizer + run.stability(1.0, 1));
    for (form, row) in [
        (Form::FtrlProximal, Theorem::OptimisticFtrl),
        (Form::MirrorDescent, Theorem::OptimisticMirrorDescent),
    ] {
        let run = Trace::of(form, 0.0, Hints::LastGradient)?;
        run.assert_row(row, run.proximal(T) + run.stability(1.0, 0));
        assert_eq!(run.ledger.bound()?.theorem(), row);
    }
    Ok(())
}

#[test]
fn strongly_convex_rows_are_the_formulas() -> Outcome {
    for (form, row) in [
        (Form::MirrorDescent, Theorem::StronglyConvex),
        (Form::FtrlProximal, Theorem::FollowTheLeader),
    ] {
        // The first loss, of curvature 1, covers `r_{0:1}` in the first two cases only.
        for (modulus, opening, kept) in [(1.0, 0.0, 0.0), (0.5, 0.25, 0.0), (1.0, 2.0, 2.0)] {
            let rate = Rate::strongly_convex(modulus)?.with_smoothness(opening)?;
            let (run, _) = Trace::play(engine(form, rate, 0.0)?, false)?;
            run.assert_row(row, kept * half_square(&U, &START) + run.stability(0.0, 0));
        }
    }
    Ok(())
}

#[test]
fn implicit_row_is_the_formula() -> Outcome {
    for form in [Form::MirrorDescent, Form::FtrlProximal] {
        let (run, losses) = Trace::play(engine(form, Rate::inverse_sqrt(2.0)?, 0.0)?, true)?;
        let loss = |t: usize, at: usize| losses[t - 1].value(&run.x[at]).unwrap();
        let movement = |t: usize| run.w[t] * half_square(&run.x[t + 1], &run.x[t]);
        let charges = sum(1..=T, |t| loss(t, t) - loss(t, t + 1) - movement(t));
        run.assert_row(Theorem::Implicit, run.proximal(T) + charges);
        assert_eq!(run.ledger.bound()?.theorem(), Theorem::Implicit);
    }
    Ok(())
}

#[test]
fn smooth_rows_are_the_formulas() -> Outcome {
    let problem = Problem::quadratic(U.to_vec(), 1.0)?;
    for (form, lag) in [(Form::MirrorDescent, 0), (Form::Ftrl, 1)] {
        let mut engine = engine(form, Rate::inverse_sqrt(0.5)?.with_smoothness(1.0)?, 0.0)?;
        let (mut run, mut oracle) =
            (Trace::new(&engine)?, Noisy::gaussian(problem.clone(), 1.0, 3)?);
        run.ledger = run.ledger.with_smoothness(1.0)?;
        for _ in 0..T {
            let gradient = oracle.clone().gradient_at(engine.point())?.to_vec();
            run.ledger.run_stochastic(&mut engine, &mut oracle, 1)?;
            run.push(&engine, &gradient);
        }
        let charges = sum(1..=T - 1, |t| {
            let (exact, noise) = (run.x[t].minus(&U), run.x[t].minus(&U).minus(&run.g[t]));
            0.5 * noise.dot(&noise) / (run.w[t - lag] - 1.0) + noise.dot(&exact)
        });
        let centred = run.w[T - 1] * half_square(&U, &START) - run.credit();
        let regularizer = if form == Form::Ftrl { centred } else { run.proximal(T - 1) };
        run.assert_row(Theorem::Smooth, regularizer + charges + problem.objective().value(&START)?);
    }
    Ok(())
}

#[test]
fn delayed_row_adds_the_drift() -> Outcome {
    let mut engine = engine(Form::MirrorDescent, Rate::delayed(0.5)?, 0.0)?;
    let mut oracle = Delayed::random(Problem::quadratic(vec![2.0, 0.0], 3.0)?, 4, 5);
    let (mut run, mut drift) = (Trace::new(&engine)?, 0.0);
    for t in 1..=T {
        let mut twin = oracle.clone();
        let sample = twin.query(engine.point())?;
        drift += sample.gradient().dot(&run.x[t - sample.delay() as usize].minus(&run.x[t]));
        run.ledger.run(&mut engine, &mut oracle, 1)?;
        run.push(&engine, sample.gradient());
    }
    assert!(drift > 0.1 && run.w.windows(2).any(|pair| pair[1] < pair[0]));
    run.assert_row(Theorem::MirrorDescent, run.proximal(T) + run.stability(0.0, 0) + drift);
    Ok(())
}
