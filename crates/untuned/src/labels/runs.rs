//! Whether outcomes come in longer runs than chance would give, after Wald and Wolfowitz (1940). The rows then drift.
//!
//! Among `n` outcomes in random order, of which `n_k` are of kind `k`, the kind changes `Σ n_k·(n − n_k)/n` times on average.

/// Runs are long if the changes are fewer than this share of those.
const FEW_CHANGES: f64 = 0.7;

/// How the mixture's errors have followed one another since the last review.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Runs {
    pub(crate) was_high: bool,
    /// The errors that had the sign of the one before, those that were too high, and all.
    pub(crate) counts: [u32; 3],
}

impl Runs {
    pub(crate) fn add(&mut self, is_high: bool) {
        let repeats = std::mem::replace(&mut self.was_high, is_high) == is_high;
        self.counts
            .iter_mut()
            .zip([repeats, is_high, true])
            .for_each(|(count, more)| *count = count.saturating_add(more.into()));
    }

    /// Whether the signs change far less often than by chance.
    pub(crate) fn are_long(&self) -> bool {
        let [repeats, high, all] = self.counts.map(f64::from);
        are_few(all - repeats, &[high, all - high])
    }
}

/// Whether these `classes` come in long runs. One class alone is no evidence of that.
pub(crate) fn are_grouped(mut classes: Vec<usize>) -> bool {
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    classes.sort_unstable();
    let counts: Vec<_> = classes.chunk_by(usize::eq).map(|class| class.len() as f64).collect();
    are_few(changes as f64, &counts)
}

/// Whether so many `changes` are few, for kinds that have these `counts`.
fn are_few(changes: f64, counts: &[f64]) -> bool {
    let all: f64 = counts.iter().sum();
    changes * all < FEW_CHANGES * counts.iter().map(|count| count * (all - count)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::are_few;

    /// Over all orders of these outcomes, the kind changes 10 times on average, and 22 times.
    #[test]
    fn changes_are_few_below_seven_tenths_of_their_mean() {
        assert!(are_few(6.9, &[10.0, 10.0]) && !are_few(7.1, &[10.0, 10.0]));
        assert!(are_few(15.3, &[6.0, 12.0, 18.0]) && !are_few(15.5, &[6.0, 12.0, 18.0]));
        assert!(!are_few(0.0, &[256.0]));
    }
}
