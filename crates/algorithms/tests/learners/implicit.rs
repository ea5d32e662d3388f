//! Implicit steps on hard losses, and steps that fail part of the way through.

use regretless_algorithms::{Error, Feedback, Hints, Learner, Result, methods};
use regretless_divergences::{Closures, Function, L1Penalty, LinearLoss, ScalarLoss, Shifted};
use regretless_geometry::{Vector, Whole};

use crate::support::{FORMS, Loss, Random, assert_near};

#[test]
fn the_inner_solver_finds_kinks_in_many_dimensions() -> Result<()> {
    let centre = Random::new(1).array::<30>().map(|entry| 2.0 * entry);
    let loss = Shifted::<_>::new(L1Penalty::new(1.0)?, centre.to_vec());
    let mut learner = methods::gradient_descent(Whole, 30, 1.0)?;
    let residual = learner.update_implicit_convex(&loss, 1e-9)?;
    let exact = centre.map(|entry| entry.clamp(-1.0, 1.0));
    let objective = |x: &[f64]| Ok::<_, Error>(loss.value(x)? + x.dot(x) / 2.0);
    assert!(
        residual <= 1e-9 && objective(learner.point())? - objective(&exact)? <= residual + 1e-13
    );
    Ok(())
}

#[test]
fn the_inner_solver_takes_a_long_step_on_an_ill_conditioned_loss() -> Result<()> {
    let curvatures: [f64; 50] = std::array::from_fn(|j| 1.18f64.powf(j as f64));
    let loss = Closures::new(
        |x| x.iter().zip(curvatures).map(|(x, c)| c * (x - 1.0).powi(2) / 2.0).sum(),
        |x, gradient| (0..50).for_each(|j| gradient[j] = curvatures[j] * (x[j] - 1.0)),
    );
    let mut learner = methods::gradient_descent(Whole, 50, 1.0)?;
    learner.update_implicit_convex(&loss, 1e-10)?;
    assert_near(learner.point(), &curvatures.map(|c| c / (1.0 + c)), 2e-5, "the proximal point");
    Ok(())
}

/// The Poisson loss of a count, whose slope overflows where an explicit step would land.
struct Poisson(f64);

impl ScalarLoss for Poisson {
    fn value(&self, p: f64) -> f64 {
        p.exp() - self.0 * p
    }

    fn slope(&self, p: f64) -> f64 {
        p.exp() - self.0
    }
}

#[test]
fn a_step_of_any_length_stops_short_of_the_minimum() -> Result<()> {
    for step in [1e-3, 1.0, 1e3, 1e9] {
        let loss = LinearLoss::new(Poisson(20.0), &[1.0][..]);
        let mut learner = methods::gradient_descent(Whole, 1, step)?;
        let mut general = learner.clone();
        learner.update_implicit(&loss)?;
        let x = learner.point()[0];
        assert_near(&[x.exp() + x / step], &[20.0], 1e-12, "the optimality condition");
        assert_near(
            &[-learner.implicit_gradient().unwrap()[0] * step],
            &[x],
            1e-14,
            "the gradient",
        );
        general.update_implicit_convex(&loss, 1e-12)?;
        assert_near(general.point(), &[x], 1e-6, "the general solver");
    }
    Ok(())
}

#[test]
fn a_step_that_fails_inside_is_undone() -> Result<()> {
    let concave = Closures::new(|x| -x[0] * x[0] - x[0], |x, g| g[0] = -2.0 * x[0] - 1.0);
    let broken = Closures::new(|x| if x[0] > 0.0 { f64::NAN } else { -x[0] }, |_, g| g[0] = -1.0);
    for form in FORMS {
        let mut learner =
            methods::adagrad(Whole, 2, 1.0)?.with_form(form)?.with_hints(Hints::Given)?;
        learner.update_implicit(&LinearLoss::new(Loss::Squared(-0.1), &[1.0, 0.0][..]))?;
        let observe = |learner: &regretless_algorithms::Engine<_>| {
            (format!("{learner:?}"), learner.implicit_gradient().map(<[f64]>::to_vec))
        };
        let before = observe(&learner);
        assert!(matches!(
            learner.update_implicit_convex(&concave, 1e-9),
            Err(Error::Incompatible(_))
        ));
        assert!(learner.update_implicit_convex(&broken, 1e-9).is_err());
        // The hint pushes along a coordinate that has no curvature.
        let runaway = Feedback::new(&[1.0, 0.0][..]).with_hint(&[0.0, 1.0]);
        assert_eq!(learner.update_with(&runaway), Err(Error::Unbounded));
        assert_eq!(observe(&learner), before);
        learner.update(&[1.0, 1.0])?;
        assert_eq!(learner.implicit_gradient(), None);
    }
    Ok(())
}
