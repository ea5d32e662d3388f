//! The implicit step on the logistic loss, for a whole register of lanes.
//!
//! This is the iteration of [`Labelled`](regretless_oracles::Labelled), without branches and cut
//! to one step. Seven calls of the exact solver would take longer than all the rest of a row.

use regretless_numerics::coordinate::clamp;
use wide::f32x8;

use super::LANES;

/// Beyond this margin there is nothing to learn, and the squared doubt would be subnormal.
const SURE: f32 = 30.0;
/// Squares of numbers up to this size fit single precision.
const RANGE: f64 = 1e15;

/// For each lane, the `q` with `q = 1/(1 + exp(margin + reach·q))` to within 2%, and `q·(1 − q)`.
#[inline(always)]
pub(super) fn implicit_doubts(
    margins: [f64; LANES + 1],
    reaches: [f64; LANES + 1],
) -> [[f32; LANES + 1]; 2] {
    let margin = f32x8::from(margins.map(|margin| clamp(margin, (-RANGE, RANGE)) as f32));
    let reach = f32x8::from(reaches.map(|reach| clamp(reach, (RANGE.recip(), RANGE)) as f32));
    // Solve for whichever of q and 1 − q is at most ½.
    let reflect = (margin + 0.5 * reach).simd_lt(f32x8::ZERO);
    let margin = reflect.select(-margin - reach, margin).fast_min(f32x8::splat(SURE));
    let log_pull = reach.ln() - margin;
    let guess = log_pull.simd_lt(f32x8::ONE).select(
        1.0 / (margin.fast_max(f32x8::splat(-SURE)).exp() + 1.0 + reach),
        (0.8 * log_pull / reach).fast_min(f32x8::HALF),
    );
    let variance = guess * (1.0 - guess);
    let residual = (guess / (1.0 - guess)).ln() + (margin + reach * guess);
    let slope = 1.0 + reach * variance;
    let halley = residual * slope / (slope * slope + residual * (0.5 - guess));
    let doubt = (guess - variance * halley).fast_max(0.25 * guess);
    [reflect.select(1.0 - doubt, doubt), doubt * (1.0 - doubt)].map(f32x8::to_array)
}

#[cfg(test)]
mod tests {
    use regretless_divergences::ScalarLoss;
    use regretless_oracles::Loss;

    use super::implicit_doubts;

    #[test]
    fn each_lane_is_near_the_exact_step() {
        let reaches = [0.0, 1e-9, 0.1, 1.0, 4.0, 30.0, 1e3, 1e8];
        for margin in (-300..=100).map(|quarters| f64::from(quarters) / 4.0) {
            for (reach, doubt) in
                reaches.into_iter().zip(implicit_doubts([margin; 8], reaches)[0].map(f64::from))
            {
                let exact = -Loss::LOGISTIC.at(1.0).implicit_slope(margin, reach).unwrap();
                assert!((doubt / exact - 1.0).abs() <= 0.02, "{margin}, {reach}: {doubt}, {exact}");
            }
        }
    }
}
