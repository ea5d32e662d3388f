//! Averages, mixtures and budgets keep their promises.

use regretless_algorithms::{
    Averaged, Averaging, Budgeted, Error, FixedShare, Learner, Mixture, Rate, Result, methods,
};
use regretless_divergences::LinearLoss;
use regretless_geometry::{BoxSet, GaussianKernel, Vector, Whole};

use crate::support::{FORMS, Loss, Random, assert_near, dot};

#[test]
fn an_average_weighs_the_points_that_were_played() -> Result<()> {
    for degree in 0..4 {
        let averaging =
            if degree == 0 { Averaging::Uniform } else { Averaging::Polynomial { degree } };
        let weight = |t: f64| (0..degree).map(|k| t + f64::from(k)).product::<f64>();
        let mut learner = Averaged::new(methods::adagrad(Whole, 3, 1.0)?, averaging);
        let (mut random, mut sum, mut total) = (Random::new(1), [0.0; 3], 0.0);
        for t in 1..200 {
            sum.add_scaled(weight(f64::from(t)), learner.point());
            total += weight(f64::from(t));
            let vector = random.array::<3>();
            if t % 2 == 0 {
                learner.update(&vector)?;
            } else {
                let loss = LinearLoss::new(Loss::Squared(1.0), &vector[..]);
                learner.update_by(|engine| engine.update_implicit(&loss))?;
            }
            assert_near(learner.average(), &sum.map(|entry| entry / total), 1e-13, "the average");
        }
    }
    Ok(())
}

#[test]
fn a_drawn_point_is_equally_likely_to_be_any_that_was_played() -> Result<()> {
    let mut counts = [0.0; 8];
    for seed in 0..8000 {
        let counter = methods::preconditioned_descent(Whole, vec![1.0], 1.0)?;
        let mut learner = Averaged::new(counter, Averaging::Drawn { seed });
        (0..8).try_for_each(|_| learner.update(&[-1.0]))?;
        assert_eq!(learner.average()[0].fract(), 0.0);
        counts[learner.average()[0] as usize] += 1.0;
    }
    let chi_squared: f64 = counts.iter().map(|count| (count - 1000.0f64).powi(2) / 1000.0).sum();
    assert!(chi_squared < 24.3, "{counts:?}"); // the 99.9th percentile
    Ok(())
}

#[test]
fn fixed_share_is_a_posterior_and_loses_at_most_ln_kt() -> Result<()> {
    let (mut random, mut learner) = (Random::new(2), FixedShare::new(4, 1.0)?);
    let (mut weights, mut own, mut experts) = ([0.25; 4], 0.0, [0.0; 4]);
    for t in 1..=3000 {
        let mut likelihoods = random.array::<4>().map(|entry| 0.3 + 0.29 * entry);
        likelihoods[2] += 0.3;
        let (losses, evidence) = (likelihoods.map(|p| -p.ln()), dot(&weights, &likelihoods));
        own -= dot(learner.point(), &likelihoods).ln();
        experts.add_scaled(1.0, &losses);
        learner.update(&losses)?;
        let share = f64::from(t + 1).recip();
        let posterior = |k: usize| weights[k] * likelihoods[k] / evidence;
        weights = std::array::from_fn(|k| (1.0 - share) * posterior(k) + share / 4.0);
        assert_near(learner.point(), &weights, 1e-13, "the posterior");
        assert!(experts.iter().all(|expert| own - expert <= (4.0 * f64::from(t)).ln()));
    }
    Ok(())
}

#[test]
fn a_mixture_pays_little_more_than_its_best_member() -> Result<()> {
    let member = |step| methods::gradient_descent(BoxSet::cube(1.0)?, 2, step);
    let mut members = vec![member(1e-4)?, member(1.0)?, member(1e4)?];
    let (mut mixture, mut random) = (Mixture::new(members.clone())?, Random::new(3));
    let (mut own, mut paid, mut squared_ranges) = (0.0, [0.0; 3], 0.0);
    for _ in 0..5000 {
        let gradient = random.array::<2>().map(|entry| entry + 0.2);
        let losses: Vec<f64> = members.iter().map(|member| gradient.dot(member.point())).collect();
        own += gradient.dot(mixture.point());
        assert_near(
            &[gradient.dot(mixture.point())],
            &[losses.dot(mixture.weights())],
            1e-14,
            "loss",
        );
        paid.add_scaled(1.0, &losses);
        squared_ranges += (2.0 * (gradient[0].abs() + gradient[1].abs())).powi(2);
        mixture.update(&gradient)?;
        members.iter_mut().try_for_each(|member| member.update(&gradient))?;
    }
    let allowance = (squared_ranges * 3f64.ln()).sqrt();
    assert!(paid.iter().all(|member| own <= member + allowance) && own + allowance < paid[0]);
    Ok(())
}

#[test]
fn a_mixture_is_unchanged_when_its_last_member_refuses() -> Result<()> {
    let member = |step| {
        methods::gradient_descent(Whole, 1, step)?.with_hints(regretless_algorithms::Hints::Given)
    };
    let mut mixture = Mixture::new(vec![member(1.0)?, member(1e100)?])?;
    mixture.update(&[1e-9])?;
    let before = serde_json::to_string(&mixture).unwrap();
    assert_eq!(mixture.update(&[1e3]), Err(Error::Unbounded));
    assert_eq!(serde_json::to_string(&mixture).unwrap(), before);
    Ok(())
}

#[test]
fn a_budget_reports_at_least_how_far_it_moved_the_point() -> Result<()> {
    for (form, max_terms) in FORMS.into_iter().flat_map(|form| [(form, 8), (form, 60)]) {
        let kernel = GaussianKernel::new(0.5)?;
        let mut exact =
            methods::kernel_descent(Whole, kernel, 2, Rate::constant(0.3)?)?.with_form(form)?;
        let (mut budgeted, mut random) = (Budgeted::new(exact.clone(), max_terms), Random::new(4));
        for _ in 0..60 {
            let mut gradient = exact.point().feature(&random.array::<2>())?;
            gradient.scale(random.number());
            exact.update(&gradient)?;
            budgeted.update(&gradient)?;
            assert!(budgeted.point().terms().len() <= max_terms);
            // With a constant step, no later round can widen a difference.
            let moved = exact.point().minus(budgeted.point()).length();
            assert!(moved <= budgeted.error() + 1e-7, "{form:?}: {moved} > {}", budgeted.error());
        }
        assert_eq!(budgeted.error() == 0.0, max_terms == 60);
    }
    Ok(())
}
