//! The loops that a careful programmer would write without this library.
//!
//! None allocates or checks bounds in a step, and each calls `powf`, `exp` or `sqrt` once for a
//! coordinate. The compiler is free to vectorize them. Only [`BoxDescent`] checks its input.

use regretless_algorithms::{Error, Learner, Result};

macro_rules! learner {
    ($name:ident, |$this:ident, $gradient:ident| $step:block) => {
        impl Learner for $name {
            type Point = [f64];

            fn point(&self) -> &[f64] {
                &self.point
            }

            #[inline]
            fn update(&mut self, $gradient: &[f64]) -> Result<()> {
                let $this = self;
                $step;
                Ok(())
            }
        }
    };
}

/// `x_j ← x_j − step·g_j/√Σ g_j²`.
#[derive(Debug)]
pub struct AdaGrad {
    point: Vec<f64>,
    squares: Vec<f64>,
    step: f64,
}

impl AdaGrad {
    /// Starts at the origin.
    pub fn new(dimension: usize, step: f64) -> Self {
        Self { point: vec![0.0; dimension], squares: vec![f64::MIN_POSITIVE; dimension], step }
    }
}

learner!(AdaGrad, |own, gradient| {
    let step = own.step;
    for ((x, squares), g) in own.point.iter_mut().zip(&mut own.squares).zip(gradient) {
        *squares += g * g;
        *x -= step * g / squares.sqrt();
    }
});

/// FTRL with `‖x‖_a²/(2·step·(a − 1))` on the unit ℓa ball.
#[derive(Debug)]
pub struct PNorm {
    point: Vec<f64>,
    image: Vec<f64>,
    exponent: f64,
    step: f64,
}

impl PNorm {
    /// Starts at the origin.
    pub fn new(dimension: usize, exponent: f64, step: f64) -> Self {
        Self { point: vec![0.0; dimension], image: vec![0.0; dimension], exponent, step }
    }
}

learner!(PNorm, |own, gradient| {
    let (q, step) = (own.exponent / (own.exponent - 1.0), own.step);
    let mut powers = 0.0;
    for ((x, image), g) in own.point.iter_mut().zip(&mut own.image).zip(gradient) {
        *image -= step * g;
        *x = image.abs().powf(q - 1.0).copysign(*image);
        powers += *x * *image;
    }
    let norm = powers.powf(q.recip());
    let factor = ((own.exponent - 1.0) * norm).min(1.0) * norm / powers;
    own.point.iter_mut().for_each(|x| *x *= factor);
});

/// `x_j ∝ exp(−step·Σ g_j)`, with the largest exponent taken out so that nothing overflows.
#[derive(Debug)]
pub struct Hedge {
    point: Vec<f64>,
    logs: Vec<f64>,
    step: f64,
}

impl Hedge {
    /// Starts with equal weights.
    pub fn new(dimension: usize, step: f64) -> Self {
        let point = vec![(dimension as f64).recip(); dimension];
        Self { point, logs: vec![0.0; dimension], step }
    }
}

learner!(Hedge, |own, gradient| {
    let (step, mut top, mut total) = (own.step, f64::NEG_INFINITY, 0.0);
    for (log, g) in own.logs.iter_mut().zip(gradient) {
        *log -= step * g;
        top = top.max(*log);
    }
    for (x, log) in own.point.iter_mut().zip(&own.logs) {
        *x = (log - top).exp();
        total += *x;
    }
    let factor = total.recip();
    own.point.iter_mut().for_each(|x| *x *= factor);
});

/// `x ← clamp(x − step·g/√t)`, after checking the gradient's length and entries.
#[derive(Debug)]
pub struct BoxDescent {
    point: Vec<f64>,
    radius: f64,
    step: f64,
    rounds: u64,
}

impl BoxDescent {
    /// Starts at the origin.
    pub fn new(dimension: usize, radius: f64, step: f64) -> Self {
        Self { point: vec![0.0; dimension], radius, step, rounds: 0 }
    }
}

learner!(BoxDescent, |own, gradient| {
    if gradient.len() != own.point.len() || !gradient.iter().all(|g| g.is_finite()) {
        return Err(Error::Incompatible("the gradient is not valid"));
    }
    own.rounds += 1;
    let (size, radius) = (own.step / (own.rounds as f64).sqrt(), own.radius);
    for (x, g) in own.point.iter_mut().zip(gradient) {
        *x = (*x - size * g).clamp(-radius, radius);
    }
});
