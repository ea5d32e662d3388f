//! Numbers in the names of features.

/// `number` in as few digits as tell it from the others in `all`, and at least four.
pub(crate) fn among(number: f64, all: &[f64]) -> String {
    let rounded = |it: f64, digits: usize| format!("{it:.digits$e}").parse().unwrap_or(it);
    let is_distinct = |&digits: &usize| {
        let short = rounded(number, digits);
        all.iter().all(|&other| other == number || rounded(other, digits) != short)
    };
    let short = (3..16).find(is_distinct).map_or(number, |digits| rounded(number, digits));
    let text = format!("{short:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
