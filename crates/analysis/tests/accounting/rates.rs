//! Rates fitted to measured regret, from 256 to 16,384 rounds. `--nocapture` shows the fits.

use regretless_algorithms::{
    Averaged, Averaging, Engine, Feedback, Form, Hints, Learner, Rate, ScalarSchedule, Tuned,
    methods,
};
use regretless_analysis::{Certificate, Certified, Ledger, PowerLaw, Summary, Theorem, repeat};
use regretless_divergences::{Closures, Euclidean};
use regretless_geometry::{BoxSet, L2Ball, Vector, Whole};
use regretless_oracles::{Exact, Linear, Noisy, NonConvexSum, Oracle, Problem, Stochastic};

use crate::support::{Dice, Outcome};

const HORIZONS: [u64; 7] = [256, 512, 1024, 2048, 4096, 8192, 16_384];
const BEST: [f64; 3] = [0.5, -0.25, 0.0];

/// Calls `advance` with the rounds from each horizon to the next, for the regret there.
fn curve(mut advance: impl FnMut(u64) -> Outcome<f64>) -> Outcome<Vec<f64>> {
    let starts = [0].into_iter().chain(HORIZONS);
    starts.zip(HORIZONS).map(|(start, end)| advance(end - start)).collect()
}

fn mean_curve(seeds: u64, trial: impl Fn(u64) -> Outcome<Vec<f64>> + Sync) -> Outcome<Vec<f64>> {
    let curves = repeat(0..seeds, trial)?;
    let at = |index: usize| curves.iter().map(|curve| curve[index]).collect::<Vec<_>>();
    (0..HORIZONS.len()).map(|index| Ok(Summary::of(&at(index))?.mean())).collect()
}

/// The exponent of `T` in the average regret.
fn exponent(name: &str, regrets: &[f64]) -> Outcome<f64> {
    let average = |(&rounds, regret): (&u64, &f64)| (rounds as f64, regret / rounds as f64);
    let fit =
        PowerLaw::fit(&HORIZONS.iter().zip(regrets).map(average).collect::<Vec<_>>())?.exponent();
    println!("{name}: T^{:.3}, within {:.3?}; regret {regrets:.2?}", fit.mean(), fit.interval());
    Ok(fit.mean())
}

/// Regret for the oracle's mean objective, which must be within `row` at each horizon.
fn stochastic_curve(
    mut engine: Engine<ScalarSchedule, L2Ball>,
    mut oracle: impl Stochastic,
    row: Theorem,
    tau: f64,
) -> Outcome<Vec<f64>> {
    let mut ledger = Ledger::new(&engine, &BEST)?.with_tau(tau)?;
    curve(|rounds| {
        ledger.run_stochastic(&mut engine, &mut oracle, rounds)?;
        assert!(ledger.regret() <= ledger.bound_by(row)?.value());
        Ok(ledger.regret())
    })
}

#[test]
fn average_regret_falls_like_the_inverse_root_for_convex_losses() -> Outcome {
    for (form, row) in [(Form::MirrorDescent, Theorem::MirrorDescent), (Form::Ftrl, Theorem::Ftrl)]
    {
        let regrets = mean_curve(4, |seed| {
            let engine = methods::adagrad_norm(L2Ball::new(1.0)?, 3, Tuned)?.with_form(form)?;
            let oracle = Noisy::gaussian(Problem::non_smooth(BEST.to_vec())?, 1.0, seed)?;
            stochastic_curve(engine, oracle, row, 1.0)
        })?;
        assert!((exponent(&format!("convex, {row}"), &regrets)? + 0.5).abs() < 0.05);
    }
    Ok(())
}

/// With steps of `1/t` the point is the mean of `t − 1` samples, so round `t` costs `σ²/(2(t − 1))`
/// on average, and each doubling of the horizon adds `σ²·ln(2)/2`.
#[test]
fn regret_is_logarithmic_for_strongly_convex_losses() -> Outcome {
    let problem = Problem::quadratic(BEST.to_vec(), 1.0)?;
    let variance = Noisy::gaussian(problem.clone(), 1.0, 0)?.noise_level().powi(2);
    let regrets = mean_curve(100, |seed| {
        let mut learner = methods::strongly_convex_descent(Whole, 3, 1.0)?;
        let (mut oracle, mut regret) = (Noisy::gaussian(problem.clone(), 1.0, seed)?, 0.0);
        curve(|rounds| {
            for _ in 0..rounds {
                regret += problem.objective().value(learner.point())?;
                learner.update(oracle.gradient_at(learner.point())?)?;
            }
            Ok(regret)
        })
    })?;
    let gains: Vec<f64> = regrets
        .windows(2)
        .map(|pair| (pair[1] - pair[0]) / (0.5 * variance * 2.0_f64.ln()))
        .collect();
    println!("strongly convex: each doubling adds {gains:.2?} times σ²·ln(2)/2");
    assert!(gains.iter().all(|gain| (gain - 1.0).abs() < 0.25));
    Ok(())
}

/// `Σ r_j⁴/4` is flat at its minimum, so no strong convexity helps.
#[test]
fn average_regret_falls_like_the_inverse_on_a_smooth_problem_without_noise() -> Outcome {
    let quartic = Closures::new(
        |x: &[f64]| x.minus(&BEST).iter().map(|r| r.powi(4) / 4.0).sum(),
        |x: &[f64], g: &mut [f64]| {
            g.iter_mut().zip(x.minus(&BEST)).for_each(|(g, r)| *g = r.powi(3))
        },
    );
    for form in [Form::MirrorDescent, Form::Ftrl] {
        let schedule = ScalarSchedule::new(Euclidean::DENSE, Rate::constant(1.0 / 3.0)?);
        let mut engine = Engine::new(form, schedule, Whole, &[-0.5, 0.75, 1.0])?;
        let mut ledger = Ledger::new(&engine, &BEST)?.with_smoothness(3.0)?;
        let mut oracle = Exact::new(3, &quartic);
        let regrets = curve(|rounds| {
            ledger.run_stochastic(&mut engine, &mut oracle, rounds)?;
            let bound = ledger.bound_by(Theorem::Smooth)?.value();
            assert!(ledger.regret() <= bound && (bound - 5.25).abs() < 1e-12);
            Ok(ledger.regret())
        })?;
        assert!((exponent(&format!("smooth, {form:?}"), &regrets)? + 1.0).abs() < 0.01);
    }
    Ok(())
}

#[test]
fn regret_is_bounded_with_perfect_hints() -> Outcome {
    let set = BoxSet::cube(1.0)?;
    let certificates = |form, hints| {
        let schedule = ScalarSchedule::new(Euclidean::DENSE, Rate::adaptive(1.0, 1.0)?);
        let mut engine = Engine::new(form, schedule, &set, &[0.0; 3])?.with_hints(hints)?;
        let (mut ledger, mut certificate) = (Ledger::new(&engine, &[1.0; 3])?, Certificate::new(3));
        let (mut dice, mut gradient) = (Dice::new(4), vec![0.0; 3]);
        curve(|rounds| {
            for _ in 0..rounds {
                let next = dice.vector(3, 1.0);
                certificate.record(engine.point(), &gradient)?;
                let feedback = Feedback::new(&gradient[..]);
                engine.update_with(&if hints == Hints::Given {
                    feedback.with_hint(&next)
                } else {
                    feedback
                })?;
                ledger.record(&engine, &Linear::new(gradient.clone())?, &gradient)?;
                gradient = next;
            }
            // With perfect hints only `r_0` remains, and it is the same at every corner.
            assert_eq!((ledger.bound()?.value() - 1.5).abs() < 1e-15, hints == Hints::Given);
            Ok(certificate.value(&set)?)
        })
    };
    for form in [Form::MirrorDescent, Form::Ftrl, Form::FtrlProximal] {
        let (hinted, plain) = (certificates(form, Hints::Given)?, certificates(form, Hints::None)?);
        println!("{form:?}: C_T is {hinted:.1?} with perfect hints, and {plain:.1?} without");
        assert!(hinted.iter().all(|&value| value <= 1.5) && plain[6] > 50.0);
    }
    Ok(())
}

#[test]
fn descent_converges_on_each_non_convex_problem() -> Outcome {
    // The start is where the first two are concave.
    let engine =
        || methods::adagrad_norm(L2Ball::new(10.0)?, 3, 4.0)?.with_start(&[5.0, -5.0, 5.0]);
    let noisy = |problem, seed| Noisy::gaussian(problem, 1.0, seed);
    let star = mean_curve(4, |seed| {
        let oracle = noisy(Problem::star_convex(BEST.to_vec())?, seed)?;
        stochastic_curve(engine()?, oracle, Theorem::MirrorDescent, 1.0)
    })?;
    let tau = mean_curve(4, |seed| {
        let oracle = noisy(Problem::tau_star_convex(BEST.to_vec(), 0.5)?, seed)?;
        stochastic_curve(engine()?, oracle, Theorem::TauStarConvex, 0.5)
    })?;
    let sum = mean_curve(4, |seed| {
        let oracle = NonConvexSum::new(BEST.to_vec(), 3.0, seed)?;
        stochastic_curve(engine()?, oracle, Theorem::MirrorDescent, 1.0)
    })?;
    for (name, regrets) in
        [("star-convex", star), ("τ-star-convex", tau), ("non-convex terms", sum)]
    {
        assert!(exponent(name, &regrets)? < -0.45);
    }
    Ok(())
}

/// Jensen's inequality: the mean point's excess is at most the average regret, and not the reverse.
#[test]
fn risk_is_at_most_average_regret() -> Outcome {
    let (set, mut problem) = (BoxSet::cube(1.0)?, Problem::non_smooth(BEST.to_vec())?);
    let mut learner =
        Certified::new(Averaged::new(methods::adagrad(&set, 3, Tuned)?, Averaging::Uniform));
    let mut regret = 0.0;
    for _ in 0..1000 {
        regret += problem.objective().value(learner.point())?;
        learner.update(problem.gradient_at(learner.point())?)?;
    }
    let risk = problem.objective().value(learner.learner().average())?;
    assert!(risk < 0.5 * regret / 1000.0 && regret <= learner.certificate().value(&set)?);
    Ok(())
}
