//! Dense steps, each as a preset of the engines and as a [plain loop](crate::plain).

use std::hint::black_box;

use anyhow::Result;
use regretless_algorithms::{Learner, methods};
use regretless_geometry::{BoxSet, LpBall, Simplex, Whole};

use crate::{normal_entries, plain};

/// A learner behind one dynamic call for a whole run of steps.
pub trait Steps {
    /// Takes `count` steps.
    fn run(&mut self, count: u64) -> Result<()>;

    /// The point that they led to.
    fn point(&self) -> &[f64];
}

/// A learner and the gradients that it cycles through, which together stay in the first cache if
/// the learner alone would.
struct Fed<L> {
    learner: L,
    gradients: Vec<f64>,
}

impl<L: Learner<Point = [f64]>> Steps for Fed<L> {
    fn run(&mut self, count: u64) -> Result<()> {
        let gradients = self.gradients.chunks_exact(self.learner.point().len());
        for (_, gradient) in (0..count).zip(gradients.cycle()) {
            self.learner.update(black_box(gradient))?;
            black_box(self.learner.point());
        }
        Ok(())
    }

    fn point(&self) -> &[f64] {
        self.learner.point()
    }
}

fn fed(learner: impl Learner<Point = [f64]> + 'static) -> Box<dyn Steps> {
    let dimension = learner.point().len();
    Box::new(Fed { learner, gradients: normal_entries(dimension * (1024 / dimension).max(1)) })
}

/// A method with a dense step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Diagonal AdaGrad, unconstrained.
    AdaGrad,
    /// The p-norm method on its own unit ball, with exponent `1 + 1/ln 2d`.
    PNorm,
    /// Hedge on the simplex.
    Entropy,
    /// Gradient descent on the unit cube.
    BoxDescent,
}

impl Method {
    /// Each method and dimension, with the name that selects it.
    pub const ALL: [(&str, Self, usize); 7] = [
        ("adagrad-1e3", Self::AdaGrad, 1000),
        ("adagrad-1e6", Self::AdaGrad, 1_000_000),
        ("p-norm-1e3", Self::PNorm, 1000),
        ("p-norm-1e6", Self::PNorm, 1_000_000),
        ("entropy-1e3", Self::Entropy, 1000),
        ("entropy-1e6", Self::Entropy, 1_000_000),
        ("box-descent-8", Self::BoxDescent, 8),
    ];

    /// The library's learner, and the plain loop that takes the same steps.
    pub fn pair(self, dimension: usize) -> Result<[Box<dyn Steps>; 2]> {
        // Small enough that no weight of the entropy underflows, which would slow the plain loop.
        let step = 1e-5;
        Ok(match self {
            Self::AdaGrad => [
                fed(methods::adagrad(Whole, dimension, step)?),
                fed(plain::AdaGrad::new(dimension, step)),
            ],
            Self::PNorm => {
                let exponent = 1.0 + (2.0 * dimension as f64).ln().recip();
                [
                    fed(methods::p_norm(LpBall::new(exponent, 1.0)?, dimension, exponent, 1.0)?),
                    fed(plain::PNorm::new(dimension, exponent, 1.0)),
                ]
            }
            Self::Entropy => [
                fed(methods::hedge(Simplex::STANDARD, dimension, step)?),
                fed(plain::Hedge::new(dimension, step)),
            ],
            Self::BoxDescent => [
                fed(methods::gradient_descent(BoxSet::cube(1.0)?, dimension, 0.5)?),
                fed(plain::BoxDescent::new(dimension, 1.0, 0.5)),
            ],
        })
    }
}
