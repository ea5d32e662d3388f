//! Repeats, intervals and fits, against values from `scipy.stats`.

use regretless_analysis::{PowerLaw, Summary, repeat};

use crate::support::{Outcome, assert_close};

#[test]
fn repeats_keep_the_order_of_their_seeds() {
    assert_eq!(repeat(3..104, Ok::<_, ()>), Ok((3..104).collect()));
    assert_eq!(repeat(0..0, Ok::<_, ()>), Ok(Vec::new()));
    let failing = |seed| if seed % 40 == 7 { Err(seed) } else { Ok(()) };
    assert_eq!(repeat(0..100, failing), Err(7));
}

#[test]
fn intervals_use_students_quantiles() -> Outcome {
    let quantiles =
        [(2, 12.7062), (3, 4.3027), (4, 3.1824), (6, 2.5706), (31, 2.0423), (1001, 1.9623)];
    for (count, quantile) in quantiles {
        let summary = Summary::of(&(0..count).map(f64::from).collect::<Vec<_>>())?;
        assert_close(summary.mean(), f64::from(count - 1) / 2.0, 1e-14);
        assert_close(summary.standard_error(), (f64::from(count + 1) / 12.0).sqrt(), 1e-14);
        assert_close(
            (summary.interval().1 - summary.mean()) / summary.standard_error(),
            quantile,
            2e-3,
        );
    }
    assert!(Summary::of(&[1.0]).is_err() && Summary::of(&[1.0, f64::NAN]).is_err());
    Ok(())
}

#[test]
fn a_power_law_is_a_regression_in_logarithms() -> Outcome {
    let points =
        [(0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (3.0, 5.0)].map(|(x, y)| (f64::exp(x), f64::exp(y)));
    let law = PowerLaw::fit(&points)?;
    assert_close(law.exponent().mean(), 1.1, 1e-14);
    assert_close(law.constant().ln(), 1.1, 1e-14);
    assert_close(law.exponent().standard_error(), 0.27_f64.sqrt(), 1e-14);
    assert!(PowerLaw::fit(&points[..2]).is_err());
    assert!(PowerLaw::fit(&[(1.0, 1.0), (2.0, 0.0), (3.0, 1.0)]).is_err());
    assert!(PowerLaw::fit(&[(2.0, 1.0), (2.0, 2.0), (2.0, 3.0)]).is_err());
    Ok(())
}
