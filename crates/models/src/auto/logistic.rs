//! The implicit step on the logistic loss, for a whole register of lanes.
//!
//! This is the iteration of [`Labelled`](regretless_oracles::Labelled), without branches and cut
//! to one step. Seven calls of the exact solver would take longer than all the rest of a row.

use regretless_geometry::internal::{exp, larger, ln, smaller};

use super::LANES;

/// Beyond this margin there is nothing to learn, and the squared doubt would be subnormal.
const SURE: f64 = 30.0;

/// For each lane, the `q` with `q = 1/(1 + exp(margin + reach·q))`, to within 2%.
#[inline(always)]
pub(super) fn implicit_doubts(
    margins: [f64; LANES + 1],
    reaches: [f64; LANES + 1],
) -> [f64; LANES + 1] {
    let mut doubts = [0.0; LANES + 1];
    for lane in 0..=LANES {
        let (margin, reach) = (margins[lane], reaches[lane]);
        // Solve for whichever of q and 1 − q is at most ½.
        let reflect = margin + 0.5 * reach < 0.0;
        let margin = smaller(SURE, if reflect { -margin - reach } else { margin });
        let log_pull = ln(reach) - margin;
        let guess = if log_pull < 1.0 {
            (exp(margin) + 1.0 + reach).recip()
        } else {
            smaller(0.5, (0.8 * log_pull) / reach)
        };
        let variance = guess * (1.0 - guess);
        let residual = ln(guess / (1.0 - guess)) + margin + reach * guess;
        let slope = 1.0 + reach * variance;
        let halley = residual * slope / (slope * slope + residual * (0.5 - guess));
        let doubt = larger(0.25 * guess, guess - variance * halley);
        doubts[lane] = if reflect { 1.0 - doubt } else { doubt };
    }
    doubts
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
            for (reach, doubt) in reaches.into_iter().zip(implicit_doubts([margin; 8], reaches)) {
                let exact = -Loss::LOGISTIC.at(1.0).implicit_slope(margin, reach).unwrap();
                assert!((doubt / exact - 1.0).abs() <= 0.02, "{margin}, {reach}: {doubt}, {exact}");
            }
        }
    }
}
